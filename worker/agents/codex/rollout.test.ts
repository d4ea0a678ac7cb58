import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { testCore } from '../../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../../e2e/support/transcript.ts';
import { callById } from '../../conversations/calls.ts';
import { readOn } from '../../history/cursors.ts';
import { codex } from './agent.ts';

let clock = Date.parse('2026-03-01T09:00:00Z');
const line = (type: string, payload: object) => ({ type, payload });
const meta = (id: string, more = {}) =>
  line('session_meta', { id, cwd: '/work/demo', git: { branch: 'main' }, ...more });
const item = (type: string, fields: object) => line('response_item', { type, ...fields });
const event = (type: string, fields = {}) => line('event_msg', { type, ...fields });
const message = (role: string, text: string) => item('message', { role, content: [{ type: 'input_text', text }] });
const prompt = (text: string) => [message('user', text), event('user_message', { message: text })];
const reply = (text: string) => [event('agent_message', { message: text }), message('assistant', text)];
const shell = (command: string, output: unknown = 'ok') => [
  item('function_call', {
    name: 'shell',
    call_id: command,
    arguments: JSON.stringify({ command: ['bash', '-lc', command] }),
  }),
  item('function_call_output', { call_id: command, output }),
];
const rollout = (...lines: (object | object[])[]) =>
  lines
    .flat()
    .map((record) => `${JSON.stringify({ timestamp: new Date((clock += 1000)), ...record })}\n`)
    .join('');

async function read(files: Record<string, string | Buffer>) {
  const { core, sandbox } = await testCore();
  const { db } = core;
  for (const [name, content] of Object.entries(files)) await importTranscript(core, sandbox.write(name, content));
  const calls = db
    .values<number>("SELECT id FROM pending_messages WHERE kind = 'tool_use' ORDER BY id")
    .map((id) => callById(db, id));
  return { db, calls, messages: storedMessages(db) };
}

const FIRST_TURN = [
  message('user', '# AGENTS.md instructions for /work/demo'),
  message('user', '<environment_context>\n<cwd>/work/demo</cwd>\n</environment_context>'),
  ...prompt('# Context from my IDE setup:\n\n## My request for Codex:\nFix it'),
  ...shell('npm test', JSON.stringify({ output: '1 failed', metadata: { exit_code: 1 } })),
  ...reply('Fixed.'),
];
const FIRST_MESSAGES = ['prompt: Fix it', 'tool_use: npm test', 'turn_end: Fixed.'];

test('a rollout gives each message once, plain or compressed', async () => {
  const text = rollout(meta('one'), FIRST_TURN, prompt('yes'), reply('OK.'), prompt('yes'), reply('OK.'));
  const { db, calls, messages } = await read({ 'a.jsonl.zst': zstdCompressSync(text), 'a.jsonl': text });
  expect(messages).toEqual([...FIRST_MESSAGES, 'prompt: yes', 'turn_end: OK.', 'prompt: yes', 'turn_end: OK.']);
  expect(calls).toMatchObject([{ tool: 'Bash', input: { command: 'npm test' }, output: '1 failed', isError: true }]);
  expect(db.sql('SELECT session_id, agent, folder FROM conversations').raw().all()).toEqual([
    ['one', 'codex', '/work/demo'],
  ]);
  expect(db.values('SELECT DISTINCT branch FROM turns')).toEqual(['main']);
});

test('the oldest files have no envelope', async () => {
  const items = FIRST_TURN.filter(({ type }) => type === 'response_item').map(({ payload }) => payload);
  const { db, messages } = await read({
    'a.jsonl': rollout({ id: 'old', instructions: null }, { record_type: 'state' }, items),
  });
  expect(messages).toEqual(FIRST_MESSAGES);
  expect(db.sql('SELECT session_id, folder FROM conversations').raw().all()).toEqual([['old', '/work/demo']]);
});

test('newer files report their work as completed items', async () => {
  const completed = (type: string, fields: object) => event('item_completed', { item: { type, id: type, ...fields } });
  const { calls, messages } = await read({
    'a.jsonl': rollout(
      meta('new'),
      event('task_started', { turn_id: 't1' }),
      message('user', 'Build it'),
      completed('UserMessage', { content: [{ type: 'text', text: 'Build it' }] }),
      completed('CommandExecution', {
        command: ['/bin/zsh', '-lc', 'make'],
        aggregated_output: 'no rule',
        exit_code: 2,
      }),
      prompt('Use ninja'),
      completed('FileChange', { changes: { 'build.ninja': { type: 'add', content: 'a\nb\n' } }, exit_code: '0' }),
      shell('ninja', 'Exit code: 0\nWall time: 1 seconds\nOutput:\nbuilt'),
      event('task_complete', { last_agent_message: 'Built.' }),
      event('task_started', { turn_id: 't2' }),
      prompt('Again'),
      reply('Starting.'),
      event('turn_aborted'),
    ),
  });
  expect(messages).toEqual(
    [
      ['prompt: Build it', 'tool_use: make', 'prompt: Use ninja', 'tool_use: build.ninja', 'tool_use: ninja'],
      ['turn_end: Built.', 'prompt: Again', 'turn_end: '],
    ].flat(),
  );
  expect(calls).toMatchObject([
    { output: 'no rule', isError: true },
    { input: { patch: '*** Add File: build.ninja\n+a\n+b\n' }, isError: false },
    { output: 'built', isError: false },
  ]);
});

test('a fork adds only its own turns, under its own id', async () => {
  const { db, messages } = await read({
    'a.jsonl': rollout(meta('original'), FIRST_TURN),
    'b.jsonl': rollout(meta('fork'), meta('original'), FIRST_TURN, prompt('Other way'), reply('Tried.')),
  });
  expect(messages).toEqual([...FIRST_MESSAGES, 'prompt: Other way', 'turn_end: Tried.']);
  expect(db.values('SELECT title FROM conversations WHERE session_id = ?', 'fork')).toEqual(['Other way']);
});

test('a private turn stays out, with its subagent', async () => {
  const start = rollout(meta('parent'), prompt('<private>secret</private>'), shell('secret'));
  const subagent = rollout(meta('child', { parent_thread_id: 'parent' }), prompt('Look'), shell('secret too'));
  const { messages } = await read({ 'a.jsonl': start + rollout(reply('secret'), FIRST_TURN), 'b.jsonl': subagent });
  expect(messages).toEqual(FIRST_MESSAGES);
});

test('a subagent that replays its parent’s history does not bring in a private turn', async () => {
  const history = [...prompt('<private>secret</private>'), ...shell('secret'), ...prompt('Delegate')];
  const { messages } = await read({
    'a.jsonl': rollout(meta('parent'), history),
    'b.jsonl': rollout(meta('child', { parent_thread_id: 'parent' }), history, shell('ls')),
  });
  expect(messages).toEqual(['prompt: Delegate', 'turn_end: ', 'tool_use: ls']);
});

test('a fork’s copy of history that Cairn never saw goes to no model, and its own turns do', async () => {
  const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
  const written = (at: number, ...lines: (object | object[])[]) =>
    rollout(lines.flat().map((record) => ({ ...record, timestamp: new Date(Date.now() + at) })));
  const path = sandbox.write(
    'fork.jsonl',
    written(1000, meta('fork'), meta('original'), FIRST_TURN) + written(9000, prompt('Other way'), shell('ls')),
  );
  await readOn(core, codex.history!, path, new AbortController().signal);
  const queues =
    "SELECT DISTINCT label, queue FROM pending_messages JOIN jobs ON jobs.id = job_id WHERE pending_messages.kind <> 'tool_result'";
  expect(Object.fromEntries(core.db.sql<[string, string]>(queues).raw().all())).toEqual({
    'Fix it': 'local',
    'npm test': 'local',
    'Fixed.': 'local',
    'Other way': 'live',
    ls: 'live',
  });
});

test('a rewind that goes on in a new file takes back the turns after its cut, and no others', async () => {
  const turn = (ordinal: number, text: string) => [
    { ...event('task_started', { turn_id: text }), ordinal },
    ...prompt(text),
    event('task_complete', { last_agent_message: 'Done.' }),
  ];
  const cut = (thread_id: string, end_ordinal_exclusive: number) =>
    meta('one', { history_base: { thread_id, end_ordinal_exclusive } });
  const { db } = await read({
    'rollout-one.jsonl': rollout(meta('one'), turn(1, 'a'), turn(16, 'b'), turn(30, 'c')),
    'rollout-one_two.jsonl': rollout(cut('one', 16), turn(19, 'd'), turn(30, 'e')),
    'rollout-one_tri.jsonl': rollout(cut('two', 30), turn(33, 'f')),
  });
  expect(db.values('SELECT prompt_id FROM turns WHERE NOT taken_back ORDER BY id')).toEqual(['a', 'd', 'f']);
});
