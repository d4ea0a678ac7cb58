import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeHook } from '../../../e2e/support/from-claude.ts';
import { FIXTURES } from '../../../e2e/support/sandbox.ts';
import { Talk } from '../../../e2e/support/talk.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../../e2e/support/transcript.ts';

async function read(...files: string[]) {
  const { core, sandbox } = await testCore();
  for (const [index, text] of files.entries()) await importTranscript(core, sandbox.write(`${index}.jsonl`, text));
  return { db: core.db, messages: storedMessages(core.db) };
}

const INTERACTIVE = join(FIXTURES, 'claude-code/interactive');

test('a recorded conversation gives its prompts, calls and ends, and its hooks add nothing to them', async () => {
  const { core } = await testCore();
  await importTranscript(core, join(INTERACTIVE, '8ca03aae-abfb-4e91-b91b-48cfa3d073cf.jsonl'));
  await importTranscript(core, join(INTERACTIVE, '8d46460b-3c3f-43df-a3fa-1fe1d638563f.jsonl'));
  const expected = [
    ['prompt: go now', 'tool_use: touch x1', 'tool_use: touch x2', 'turn_end: done'],
    ['prompt: slow one', 'tool_use: sleep 3', 'prompt: typed midturn', 'turn_end: slow done'],
    ['prompt: slow one again', 'tool_use: sleep 3', 'turn_end: '],
    ['tool_use: echo bang', 'turn_end: slow done'],
    ['prompt: after clear', 'turn_end: OK.'],
  ].flat();
  expect(storedMessages(core.db)).toEqual(expected);

  for (const line of readFileSync(join(INTERACTIVE, 'hooks.jsonl'), 'utf8').trim().split('\n'))
    takeHook(core, JSON.parse(line));
  expect(storedMessages(core.db)).toEqual(expected);
});

test('a large output comes from the structured result, and injected context is left out', async () => {
  const { db, messages } = await read(
    readFileSync(
      join(FIXTURES, 'claude-code/transcripts/-home-dev-demo/300e363f-38e5-46ab-bcce-65c5543e67bd.jsonl'),
      'utf8',
    ),
  );
  const bodies = db.values<string>('SELECT body FROM payloads').join('\n');
  expect(bodies).toContain('4999 5000 5001');
  expect(bodies).not.toMatch(/Memory injected|being continued|Credit balance/);
  expect(messages.slice(-2)).toEqual(['prompt: Trigger an API error.', 'turn_end: ']);
});

test('a prompt is stored as it was typed', async () => {
  const talk = new Talk();
  const { messages } = await read(
    talk.prompt([
      { type: 'text', text: '<ide_opened_file>The user opened a.ts</ide_opened_file>' },
      { type: 'text', text: 'Explain this' },
    ]) +
      talk.prompt('<command-name>/model</command-name>\n<command-message>model</command-message>') +
      talk.prompt(
        '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
      ) +
      talk.user('The expanded command', { isMeta: true }),
  );
  expect(messages.filter((message) => message.startsWith('prompt'))).toEqual([
    'prompt: Explain this',
    'prompt: /review 12',
  ]);
});

test('a turn with no Stop ends at the next prompt or with the file, at the time of its last work', async () => {
  const talk = new Talk({ promptIds: false });
  let text = talk.prompt('one') + talk.reply('Looking.', null) + talk.call('ls') + talk.reply('Found it.', null);
  text += talk.prompt('two') + talk.reply('Looking.', null) + talk.call('pwd');
  const lastWork = talk.at;
  talk.at += 86_400_000;
  const { db, messages } = await read(text + talk.prompt('three') + talk.reply('Bye.', null));
  expect(messages.filter((message) => message.startsWith('turn_end'))).toEqual([
    'turn_end: Found it.',
    'turn_end: ',
    'turn_end: Bye.',
  ]);
  expect(db.value("SELECT at FROM pending_messages WHERE kind = 'turn_end' AND label = ''")).toBe(lastWork);
  expect(db.value('SELECT count(*) FROM jobs WHERE open')).toBe(0);
});

test('halves pair in either order, and a lone half is stored but is no message', async () => {
  const talk = new Talk();
  const { db, messages } = await read(
    talk.prompt('go') +
      talk.toolResult('ls') +
      talk.toolUse('orphan') +
      talk.toolResult('phantom') +
      talk.toolUse('ls'),
  );
  expect(messages).toEqual(['prompt: go', 'tool_use: ls', 'turn_end: ']);
  expect(db.values('SELECT tool_use_id FROM pending_messages WHERE job_id IS NULL')).toEqual(['orphan', 'phantom']);
});

test.for([true, false])(
  'a private turn keeps out its subagents in every layout (prompt ids: %s)',
  async (promptIds) => {
    const talk = new Talk({ promptIds });
    let main = talk.prompt('<private>secret</private>') + talk.subagent('inline secret');
    main += talk.user('<local-command-stdout>Set model</local-command-stdout>') + talk.call('main secret');
    let background = talk.subagent('file secret');
    main += talk.reply('secret reply') + talk.prompt('public') + talk.subagent('inline');
    background += talk.call('later secret', { isSidechain: true });
    const { db, messages } = await read(main + talk.reply('Done.'), background, talk.subagent('file'));
    expect(messages).toEqual(['prompt: public', 'tool_use: inline', 'turn_end: Done.', 'tool_use: file']);
    expect(db.value("SELECT count(*) FROM pending_messages WHERE subagent AND kind = 'tool_use'")).toBe(2);
  },
);

test.for(['original', 'fork'])(
  'what a fork copies is stored once and stays private, with the %s read first',
  async (first) => {
    const talk = new Talk();
    const original = talk.turn('public', 'ls') + talk.turn('<private>secret</private>', 'secret');
    const subagent = talk.subagent('secret too');
    const forked = Object.assign(new Talk(), { at: talk.at });
    const own = forked.turn('other way', 'pwd');
    const fork =
      original
        .replaceAll(talk.sessionId, forked.sessionId)
        .replace(/"promptId":"[^"]+"/g, `"promptId":"${forked.promptId}"`) + own;
    const { messages } = await read(...(first === 'fork' ? [fork, original] : [original, fork]), subagent);
    expect(messages).toEqual([
      'prompt: public',
      'tool_use: ls',
      'turn_end: Done.',
      'prompt: other way',
      'tool_use: pwd',
      'turn_end: Done.',
    ]);
  },
);

test('a malformed line fails by file and line, without its text, in the project of the lines around it', async () => {
  const talk = new Talk();
  const { db, messages } = await read(
    `{"CANARY\n${talk.prompt('go')}${talk.user(7)}{"type":"from-the-future"}\n["CANARY"]\n${talk.call('ls')}{"type":"us`,
  );
  expect(messages.map((message) => message.replace(/\/.*\//, ''))).toEqual([
    'prompt: go',
    'unreadable: 0.jsonl, line 1: not valid JSON. It may be a private prompt, so any answer to it is kept out',
    expect.stringMatching(/^unreadable: 0.jsonl, line 3: message.content: /),
    'unreadable: 0.jsonl, line 5: not a JSON object',
    'tool_use: ls',
    'turn_end: ',
  ]);
  expect(db.sql('SELECT name, failed FROM projects').all()).toEqual([{ name: 'demo', failed: 3 }]);
  expect(db.connection.serialize().includes('CANARY')).toBe(false);
});

test('a byte order mark, CRLF, blank lines and a missing last newline change nothing', async () => {
  const text = new Talk().turn('héllo 🙂', 'ls');
  const { messages } = await read(`\ufeff${text.trimEnd().replaceAll('\n', '\r\n\r\n')}`);
  expect(messages).toEqual(['prompt: héllo 🙂', 'tool_use: ls', 'turn_end: Done.']);
});

test('a long line is read whole, and one past the limit fails alone', async () => {
  const talk = new Talk();
  const long = talk.toolUse('long') + talk.toolResult('long', `${'é '.repeat(600_000)}the end`);
  const { db, messages } = await read(`${talk.prompt('go')}${'x'.repeat(64_000_001)}\n${long}`);
  expect(messages[1]).toMatch(/line 2: longer than 64 MB$/);
  expect(db.value("SELECT body FROM payloads WHERE body LIKE 'é%'")).toMatch(/^[é ]+\n.+\n[é ]+the end$/);
});

test('lines that end in CR alone fail with that reason', async () => {
  const { messages } = await read(new Talk().turn('one', 'ls').replaceAll('\n', '\r'));
  expect(messages).toEqual([expect.stringContaining('line 1: lines must end in LF')]);
});
