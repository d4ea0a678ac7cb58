import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS, FIXTURES, type Sandbox } from '../../e2e/support/sandbox.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { askerOf } from '../../e2e/support/test-worker.ts';
import { storedMessages } from '../../e2e/support/transcript.ts';
import { startWorker, type Mode } from '../worker.ts';

async function start(sandbox: Sandbox, mode: Mode = 'import') {
  const worker = await startWorker({ env: sandbox.env, mode });
  sandbox.defer(() => worker.close());
  const ask = askerOf(worker);
  const run = async (...paths: string[]) => ask('imports.wait', await ask('imports.start', { paths }));
  return { worker, db: worker.core.db, ask, run };
}

/** Counts the distinct call ids that have a result, with none of the code under test. */
function countPairs(folder: string): number {
  const text = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n');
  const [calls, results] = [new Set(), new Set()];
  for (const line of text.split('\n').filter(Boolean)) {
    const { type, message, payload, uuid, parentUuid } = JSON.parse(line);
    if (type === 'response_item' && payload.call_id)
      (payload.type.endsWith('_output') ? results : calls).add(payload.call_id);
    // What a Codex program ran is a call of its own, whole.
    if (['CommandExecution', 'FileChange', 'McpToolCall'].includes(payload?.item?.type))
      for (const halves of [calls, results]) halves.add(payload.item.id);
    // So is a command that the user ran with `!`.
    if (type === 'user' && String(message.content).startsWith('<bash-input>')) calls.add(uuid);
    if (type === 'user' && String(message.content).startsWith('<bash-stdout>')) results.add(parentUuid);
    for (const block of ['user', 'assistant'].includes(type) ? message.content : []) {
      if (block.type === 'tool_use') calls.add(block.id);
      if (block.type === 'tool_result') results.add(block.tool_use_id);
    }
  }
  return [...calls].filter((id) => results.has(id)).length;
}

function writeHistory(sandbox: Sandbox, conversations: number, turns: number): void {
  for (let count = 0; count < conversations; count++) {
    const talk = new Talk();
    sandbox.write(
      talk.path,
      Array.from({ length: turns }, (_, turn) => talk.turn(`Step ${turn}`, `make ${turn}`)).join(''),
    );
  }
}

test.for([
  ...['claude-code', 'codex'].map((name) => ({ name: `recorded ${name}`, folder: join(FIXTURES, name) })),
  ...(CORPUS ? ['claude', 'codex', 'codex-shapes'] : []).map((name) => ({
    name,
    folder: join(CORPUS!, 'transcripts', name),
  })),
])('every call of the $name transcripts pairs once, and a second import adds nothing', async ({ folder }) => {
  const { ask, run } = await start(await testSandbox());
  const first = await run(folder);
  expect(first).toMatchObject({ state: 'done', refused: [], messages: { pending: 0, failed: 0 } });
  expect([first.files.done, first.bytes.done]).toEqual([first.files.total, first.bytes.total]);
  const status = await ask('status', {});
  expect(status.toolCalls.paired).toBe(countPairs(folder));

  expect((await run(folder)).messages).toEqual({ pending: 0, failed: 0, summarized: 0, cancelled: 0 });
  expect(await ask('status', {})).toEqual(status);
});

test('history keeps its dates, costs no model call, and is searchable after its files are gone', async () => {
  const sandbox = await testSandbox({ observer: { kind: 'claude' } });
  const talk = new Talk();
  sandbox.write(talk.path, talk.turn('Why does the zeppelin test fail?', 'npm test', 'The zeppelin had no ballast.'));
  sandbox.write('.claude/projects/-work-demo/memory/MEMORY.md', '# A note\n\nNot taken unasked.');
  const { db, ask, run } = await start(sandbox, 'serve');
  expect(await ask('imports.plan', { paths: [] })).toMatchObject({
    files: { transcript: 1, notes: 0 },
    estimate: null,
  });
  await run();
  rmSync(join(sandbox.home, '.claude'), { recursive: true });

  expect((await ask('search', { q: 'zeppelin' })).results[0]).toMatchObject({ sessionId: talk.sessionId });
  expect(db.value('SELECT max(at) FROM memories')).toBe(talk.at);
  expect(sandbox.model.requests).toEqual([]);
});

test('a folder gives what is recognised by its content, and a named file that is not is refused', async () => {
  const sandbox = await testSandbox({ observer: { kind: 'claude' } });
  const text = new Talk().turn('one', 'a');
  sandbox.write('in/renamed.txt', text);
  sandbox.write('in/design.md', `# Design\n\nA transcript line looks like this:\n\n${text}`);
  for (const name of ['node_modules/a/README.md', '.git/a.jsonl', 's/tool-results/a.txt', 's/calls.jsonl.record'])
    sandbox.write(`in/${name}`, text);
  const data = sandbox.write('in/data.jsonl', '{"a":1}\n');
  sandbox.write('empty/a.bin', 'a');
  symlinkSync(join(sandbox.home, 'in'), join(sandbox.home, 'in/circle'));
  const { ask } = await start(sandbox);

  const plan = await ask('imports.plan', { paths: ['~/in', '~/in/renamed.txt', data, '~/empty', '~/missing'] });
  expect(plan).toMatchObject({ files: { transcript: 1, notes: 1 }, estimate: { jobs: 1 } });
  expect(plan.refused).toEqual([
    { path: data, reason: expect.stringContaining('not a transcript') },
    { path: join(sandbox.home, 'empty'), reason: expect.stringContaining('holds nothing') },
    { path: join(sandbox.home, 'missing'), reason: expect.stringContaining('no such file') },
  ]);
});

test('a file that turns out to be broken is listed, and the rest go on', async () => {
  const sandbox = await testSandbox();
  const path = sandbox.write('in/a.jsonl.zst', 'not compressed');
  sandbox.write('in/b.jsonl', new Talk().turn('one', 'a'));
  const { run } = await start(sandbox);
  expect(await run('~/in')).toMatchObject({ state: 'done', refused: [{ path }], messages: { summarized: 3 } });
});

test('an original owns the history that its fork copied', async () => {
  const sandbox = await testSandbox();
  const { db, run } = await start(sandbox);
  const [original, fork] = ['300e363f-38e5-46ab-bcce-65c5543e67bd', 'c37bdc8f-d1f9-40c6-a9ee-e9d659967685'];
  for (const [id, name] of [
    [fork, 'a'],
    [original, 'b'],
  ])
    cpSync(
      join(FIXTURES, `claude-code/transcripts/-home-dev-demo/${id}.jsonl`),
      join(sandbox.home, `in/${name}.jsonl`),
    );
  await run('~/in');
  expect(db.values('SELECT title FROM conversations ORDER BY session_id')).toEqual([
    'Fix the add function in math.js.',
    'Try another approach.',
  ]);
});

test('a subagent imported alone respects its parent’s private turn', async () => {
  const sandbox = await testSandbox();
  const talk = new Talk();
  let parent = talk.prompt('<private>secret</private>');
  let subagent = talk.subagent('secret');
  parent += talk.prompt('public');
  subagent += talk.subagent('seen');
  sandbox.write(talk.path, parent);
  const { db, run } = await start(sandbox);
  await run(sandbox.write(talk.subagentPath, subagent));
  expect(storedMessages(db)).toEqual(['tool_use: seen']);
});

test('an import does not end a turn that is still running', async () => {
  const sandbox = await testSandbox();
  const talk = Object.assign(new Talk(), { at: Date.now() });
  sandbox.write(talk.path, talk.prompt('Import my history') + talk.call('ls') + talk.toolUse('cairn import'));
  const { db, run } = await start(sandbox);
  expect(await run()).toMatchObject({ state: 'done', messages: { pending: 0 } });
  expect(storedMessages(db)).toEqual(['prompt: Import my history', 'tool_use: ls']);
});

test('a forgotten conversation is not imported again', async () => {
  const sandbox = await testSandbox();
  const talk = new Talk();
  sandbox.write(talk.path, talk.turn('one', 'a'));
  const { db, ask, run } = await start(sandbox);
  await run();
  await ask('forget', { sessionId: talk.sessionId });
  await run();
  expect(db.value('SELECT count(*) FROM conversations')).toBe(0);
});

test.for(['resume', 'start again', 'restart'])('an import that was cut off goes on by %s', async (way) => {
  const sandbox = await testSandbox();
  writeHistory(sandbox, 20, 2);
  const first = await start(sandbox);
  const { id } = await first.ask('imports.start', { paths: [] });
  await new Promise<void>((resolve) => first.worker.core.onChange(['memories'], resolve));
  if (way !== 'restart') {
    await first.ask('imports.stop', { id });
    const stopped = await first.ask('imports.wait', { id });
    expect(stopped).toMatchObject({ state: 'stopped', messages: { pending: 0 } });
    expect(stopped.files.done).toBeLessThan(20);
  }
  await first.worker.close();

  const { ask } = await start(sandbox, 'serve');
  expect(await ask('imports.list', {})).toMatchObject([{ state: way === 'restart' ? 'running' : 'stopped' }]);
  if (way === 'resume') await ask('imports.resume', { id });
  if (way === 'start again') await ask('imports.start', { paths: [] });
  expect(await ask('imports.wait', { id })).toMatchObject({
    state: 'done',
    files: { done: 20, total: 20 },
    messages: { summarized: 120, cancelled: 0, pending: 0 },
  });
});
