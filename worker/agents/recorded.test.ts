// What Cairn makes of the histories and hooks that were recorded from the real programs.
import Database from 'better-sqlite3';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { FIXTURES } from '../../e2e/support/sandbox.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../e2e/support/transcript.ts';
import { callById } from '../conversations/calls.ts';
import type { Core } from '../core/core.ts';
import { findSources } from '../import/sources.ts';
import { agentAskedFor } from './agents.ts';

const FIX = 'prompt: Fix add() in math.js so that the test passes.';
const FIXED = [
  'tool_use: node lint.js',
  'tool_use: node test.js',
  'turn_end: add() subtracted. It now adds, and the test passes.',
];
const RESUMED = ['prompt: Anything else?', 'turn_end: Done.'];
const REFUSED = ['prompt: hello', 'turn_end: '];
const MATH = 'tool_use: math.js';

/** Imports twice, since the second time must add nothing. */
async function importAll(core: Core, path: string) {
  const { sources, refused } = await findSources(core, [path]);
  expect(refused).toEqual([]);
  for (const source of [...sources, ...sources]) await importTranscript(core, source.path);
  const { db } = core;
  const calls = db
    .values<number>("SELECT id FROM pending_messages WHERE kind = 'tool_use' ORDER BY id")
    .map((id) => callById(db, id)!);
  return {
    messages: storedMessages(db),
    call: (label: string) => calls.findLast(({ input }) => JSON.stringify(input).includes(label)),
    subagentCalls: calls.filter(({ subagent, action }) => subagent && action === 'command').length,
    conversations: db.sql('SELECT agent, folder, count(*) FROM conversations GROUP BY 1, 2').raw().all(),
  };
}

const LINT = {
  action: 'command',
  isError: true,
  output: expect.stringMatching(/^lint: missing config\s*(?:MARK_afterTool)?$/),
};
const EDIT = {
  action: 'edit',
  isError: false,
  input: { file_path: expect.stringContaining('math.js'), old_string: 'a - b', new_string: 'a + b' },
};

test('Gemini CLI: a turn, a resume, a subagent, an API error and a compaction', async () => {
  const { core, sandbox } = await testCore();
  const folder = join(sandbox.write('elsewhere/.project_root', '/home/dev/demo'), '..');
  for (const from of ['chats', 'compaction'])
    cpSync(join(FIXTURES, 'gemini', from), join(folder, 'chats'), { recursive: true });
  const { messages, call, subagentCalls, conversations } = await importAll(core, folder);
  expect(messages).toEqual([
    ...[[FIX, MATH, 'tool_use: absent.js', MATH], FIXED, RESUMED].flat(),
    ...[
      ['prompt: Delegate.', 'tool_use: Run the test.', 'turn_end: Done.', 'tool_use: node test.js', 'tool_use: '],
      REFUSED,
    ].flat(),
    ...['one', 'two', 'three'].flatMap((word) => [`prompt: ${word}`, 'turn_end: [cut]']),
    'prompt: four',
    'turn_end: Done.',
  ]);
  expect([call('lint.js'), call('a - b'), call('absent.js')]).toMatchObject([LINT, EDIT, { isError: true }]);
  expect([subagentCalls, conversations]).toEqual([1, [['gemini', '/home/dev/demo', 4]]]);
  expect(filesHolding(sandbox.data, 'MARK_')).toEqual([]);
});

test('Copilot CLI: a turn, a resume, a compaction, a subagent and an API error', async () => {
  const { core, sandbox } = await testCore();
  const { messages, call, subagentCalls, conversations } = await importAll(
    core,
    join(FIXTURES, 'copilot/session-state'),
  );
  expect(messages).toEqual(
    [
      [FIX, MATH, MATH, MATH],
      FIXED,
      RESUMED,
      ['prompt: Delegate.', 'tool_use: Test', 'tool_use: node test.js', 'turn_end: Done.'],
      REFUSED,
    ].flat(),
  );
  expect([call('lint.js'), call('a - b'), call('no such text')]).toMatchObject([
    LINT,
    EDIT,
    { isError: true, output: 'No match found' },
  ]);
  expect([subagentCalls, conversations]).toEqual([1, [['copilot', '/home/dev/demo', 3]]]);
  expect(filesHolding(sandbox.data, 'MARK_')).toEqual([]);
});

test('OpenCode: a turn, a resume, a subagent, a compaction, an API error and a fork', async () => {
  const { core, sandbox } = await testCore();
  const theirs = new Database(sandbox.write('elsewhere/renamed.db', ''));
  theirs.exec(readFileSync(join(FIXTURES, 'opencode/opencode.sql'), 'utf8'));
  theirs.exec(`
    CREATE TEMP VIEW first AS SELECT * FROM session ORDER BY time_created LIMIT 1;
    INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
      SELECT 'fork', project_id, slug, directory, title, version, time_created + 60000, time_created + 60000 FROM first;
    INSERT INTO message SELECT id || 'f', 'fork', time_created, time_updated, data FROM message WHERE session_id = (SELECT id FROM first);
    INSERT INTO part SELECT id || 'f', message_id || 'f', 'fork', time_created, time_updated, data FROM part WHERE session_id = (SELECT id FROM first)`);
  theirs.close();
  const { messages, call, subagentCalls, conversations } = await importAll(core, theirs.name);
  expect(messages).toEqual(
    [
      [FIX, MATH, MATH, MATH],
      FIXED,
      RESUMED,
      ['prompt: Delegate.', 'tool_use: Test', 'turn_end: Done.', 'tool_use: node test.js'],
      ['prompt: Read it.', MATH, 'turn_end: Done.'],
      REFUSED,
    ].flat(),
  );
  expect([call('lint.js'), call('a - b'), call('no such text')]).toMatchObject([LINT, EDIT, { isError: true }]);
  expect([subagentCalls, conversations]).toEqual([1, [['opencode', '/home/dev/demo', 4]]]);
});

test('Codex: what /import copied from Claude Code is not stored again, and what follows it is', async () => {
  const { core, sandbox } = await testCore();
  const [rollout] = (await findSources(core, [join(FIXTURES, 'codex/imported-from-claude')])).sources;
  const own = [
    { type: 'task_started', turn_id: 'own' },
    { type: 'user_message', message: 'Go on.' },
    { type: 'task_complete', last_agent_message: 'Done.' },
  ];
  const more = own.map((payload) => `${JSON.stringify({ type: 'event_msg', payload })}\n`).join('');
  const { messages } = await importAll(core, sandbox.write('a.jsonl', readFileSync(rollout!.path, 'utf8') + more));
  expect(messages).toEqual(['prompt: Go on.', 'turn_end: Done.']);
});

test.for([
  ['gemini', { start: 4, prompt: 4, 'after-call': 7, 'turn-end': 3, end: 4 }],
  ['copilot', { start: 5, prompt: 5, 'after-call': 6, 'turn-end': 4, end: 4 }],
] as const)('every recorded hook of %s is understood, and left to its history', ([name, expected]) => {
  const counts: Record<string, number> = {};
  for (const line of readFileSync(join(FIXTURES, name, 'hooks.jsonl'), 'utf8')
    .trim()
    .split('\n')) {
    const { event: eventName, payload } = JSON.parse(line) as { event: string; payload: unknown };
    const hook = agentAskedFor(name).hooks.read(payload, { eventName });
    if (!hook) continue;
    expect(hook).toMatchObject({ source: expect.stringMatching(/\w/), event: { agent: name, cwd: '/home/dev/demo' } });
    counts[hook.event.kind] = (counts[hook.event.kind] ?? 0) + 1;
  }
  expect(counts).toEqual(expected);
});
