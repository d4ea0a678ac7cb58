import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeCall, takeHook, takePrompt, takeReply } from '../../e2e/support/from-claude.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { FIXTURES } from '../../e2e/support/sandbox.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { callById } from '../conversations/calls.ts';
import type { Core } from '../core/core.ts';
import { setCapturePaused } from '../privacy/pauses.ts';

const origin = { sessionId: 's', cwd: '/work/shop', promptId: 'p1' };
const use = { tool: 'Bash', input: { command: 'npm test' } };
const result = { response: 'ok', isError: false };

const kinds = ({ db }: Core) => db.values('SELECT kind FROM pending_messages ORDER BY id');
const pending = ({ db }: Core) => db.value('SELECT total(pending) FROM projects');

function stored(core: Core, tool: string, input: unknown, response: unknown) {
  const ingested = takeCall(core, {
    ...origin,
    toolUseId: crypto.randomUUID(),
    use: { tool, input },
    result: { response, isError: false },
  });
  return callById(core.db, ingested.ok ? ingested.id : 0)!;
}

test('the recorded hooks give every call, failed and subagent ones too, and no machine-written prompt', async () => {
  const { core } = await testCore();
  const folder = join(FIXTURES, 'claude-code/hooks');
  const names = readdirSync(folder).sort();
  for (const name of names) takeHook(core, JSON.parse(readFileSync(join(folder, name), 'utf8')));

  expect(core.db.value('SELECT calls FROM projects')).toBe(names.filter((name) => name.includes('PostToolUse')).length);
  expect(core.db.value('SELECT count(*) FROM pending_messages WHERE is_error')).toBe(1);
  expect(core.db.value("SELECT count(*) FROM pending_messages WHERE subagent AND kind = 'tool_use'")).toBe(2);
  const prompts = core.db.values<string>("SELECT label FROM pending_messages WHERE kind = 'prompt'");
  expect(prompts).toHaveLength(4);
  expect(prompts.join()).not.toContain('task-notification');
});

test.each([
  ['call first', [{ use }, { result }]],
  ['result first', [{ result }, { use }]],
])('halves pair into one message, %s, and a replay adds nothing', async (_, halves) => {
  const { core } = await testCore();
  takeCall(core, { ...origin, toolUseId: 't', ...halves[0] });
  expect(pending(core)).toBe(0);
  const paired = takeCall(core, { ...origin, toolUseId: 't', ...halves[1] });
  expect(takeCall(core, { ...origin, toolUseId: 't', use, result })).toEqual(paired);
  expect(pending(core)).toBe(1);
  expect(callById(core.db, paired.ok ? paired.id : 0)).toMatchObject({ ...use, output: 'ok' });
});

test('a second "yes" is a second prompt, and each is stored once over both routes', async () => {
  const { core } = await testCore();
  const yes = { sessionId: 's', cwd: '/work/shop', text: 'yes' };
  const first = takePrompt(core, yes);
  expect(takePrompt(core, { ...yes, line: { id: 'a' } })).toEqual(first);
  const second = takePrompt(core, { ...yes, line: { id: 'b' } });
  expect(takePrompt(core, yes)).toEqual(second);
  expect(takePrompt(core, { ...yes, sessionId: 'fork', line: { id: 'b' } })).toEqual(second);
  expect(kinds(core)).toEqual(['prompt', 'prompt']);
});

test.each([['p1'], [undefined]])('a wholly private prompt keeps its turn out (prompt id %s)', async (promptId) => {
  const { core, sandbox } = await testCore();
  const turn = { ...origin, promptId };
  const refused = { ok: false, reason: 'private' };
  expect(takePrompt(core, { ...turn, text: ' <PRIVATE>CANARY</private>\n' })).toEqual(refused);
  expect(
    takeCall(core, {
      ...turn,
      subagent: true,
      toolUseId: 't',
      use,
      result: { response: 'CANARY', isError: false },
    }),
  ).toEqual(refused);
  expect(takeReply(core, { ...turn, text: 'CANARY' })).toEqual(refused);

  const report = { ...origin, promptId: promptId && 'p2' };
  takePrompt(core, { ...report, text: '<task-notification><tool-use-id>t</tool-use-id></task-notification>' });
  expect(takeReply(core, { ...report, text: 'The task found CANARY' })).toEqual(refused);

  expect(takePrompt(core, { ...origin, promptId: promptId && 'p3', text: 'Now in public' }).ok).toBe(true);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('calls that got ahead of their private prompt are removed', async () => {
  const { core } = await testCore();
  takeCall(core, { ...origin, toolUseId: 't', use, result });
  takePrompt(core, { ...origin, text: '<private>x</private>', line: { id: 'a' } });
  expect(kinds(core)).toEqual([]);
  expect(pending(core)).toBe(0);
});

test('work done during Pause capture stays out when it arrives later', async () => {
  const clock = manualClock();
  const { core } = await testCore({}, clock);
  setCapturePaused(core, true);
  clock.advance(1000);
  const during = clock.now();
  clock.advance(1000);
  setCapturePaused(core, false);
  expect(takePrompt(core, { ...origin, text: 'a', at: during, line: { id: 'a' } })).toEqual({
    ok: false,
    reason: 'paused',
  });
  expect(takePrompt(core, { ...origin, text: 'b' }).ok).toBe(true);
});

test('tags and secrets are removed from every string, before trimming', async () => {
  const { core, sandbox } = await testCore();
  const key = `ghp_CANARY${'a1'.repeat(15)}`;
  stored(
    core,
    'mcp__db__run',
    { list: [{ sql: 'a <private>CANARY' }], [key]: 1, password: 'CANARY' },
    { rows: [{ token: 'CANARY', note: key }] },
  );
  const long = stored(
    core,
    'Bash',
    { command: `echo ${key}` },
    { stdout: `start <private>${'x'.repeat(50_000)}CANARY</private>${'y'.repeat(50_000)} end` },
  );
  expect(long.output).toMatch(/^start \[private\]y+\n\[… \d+ characters cut …\]\ny+ end$/);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('images and the copy of an edited file are dropped, and hostile shapes stay bounded', async () => {
  const { core } = await testCore();
  const base64 = 'QUJD'.repeat(100_000);
  expect(stored(core, 'Read', { file_path: 'a.png' }, { type: 'image', file: { base64 } }).output).toBe('[image]');
  expect(
    stored(core, 'mcp__shot', {}, [
      { type: 'text', text: 'a' },
      { type: 'image', data: base64 },
    ]).output,
  ).toBe('a\n[image]');
  expect(stored(core, 'Edit', { file_path: 'a' }, { originalFile: base64, structuredPatch: [] }).output).toBe('');
  const deep = JSON.parse('['.repeat(5000) + ']'.repeat(5000));
  const wide = stored(core, 'Odd', { deep, wide: Array.from({ length: 200_000 }, () => 'abc') }, deep);
  expect(JSON.stringify(wide).length).toBeLessThan(100_000);
});

test('a turn that is cut short ends once, and only if it has messages', async () => {
  const { core } = await testCore();
  expect(takeReply(core, { ...origin, text: '' })).toEqual({ ok: false, reason: 'empty' });
  takePrompt(core, { ...origin, text: 'go' });
  const ended = takeReply(core, { ...origin, text: '' });
  expect(takeReply(core, { ...origin, text: '', line: { id: 'a' } })).toEqual(ended);
  expect(kinds(core)).toEqual(['prompt', 'turn_end']);
});

test("a private turn's background subagent stays out while a public turn goes on", async () => {
  const { core, sandbox } = await testCore();
  takePrompt(core, { ...origin, text: '<private>x</private>' });
  takeCall(core, {
    ...origin,
    toolUseId: 'start',
    use,
    result: { response: { agentId: 'a1' }, isError: false },
  });

  const next = { ...origin, promptId: 'p2' };
  takePrompt(core, { ...next, text: 'In public' });
  takeCall(core, {
    ...next,
    agentId: 'a1',
    toolUseId: 't',
    use,
    result: { response: 'CANARY', isError: false },
  });
  takePrompt(core, {
    ...next,
    text: '<task-notification><tool-use-id>start</tool-use-id>CANARY</task-notification>',
  });
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
  expect(takeCall(core, { ...next, agentId: 'a2', toolUseId: 'u', use, result }).ok).toBe(true);
});

test.each([
  ['no prompt id', undefined, 'Done.'],
  ['no reply', 'p1', ''],
])('a Stop with %s and its transcript line are one turn end', async (_, promptId, text) => {
  const { core } = await testCore();
  takePrompt(core, { ...origin, promptId, text: 'go' });
  const byHook = takeReply(core, { ...origin, promptId, text });
  takePrompt(core, { ...origin, text: 'go', line: { id: 'a' } });
  expect(takeReply(core, { ...origin, text: 'Done.', line: { id: 'b', turn: 'a' } })).toEqual(byHook);
  expect(core.db.values('SELECT body FROM payloads ORDER BY message_id')).toEqual(['go', 'Done.']);
});

test('a turn that a script ended, and that went on, is ended again', async () => {
  const { core } = await testCore();
  takePrompt(core, { ...origin, text: 'go' });
  takeReply(core, { ...origin, text: '' });
  takeCall(core, { ...origin, toolUseId: 't', use, result });
  takeReply(core, { ...origin, text: '' });
  expect(kinds(core).filter((kind) => kind === 'turn_end')).toHaveLength(2);
});

test("a fork's copy of unseen history is summarized locally, with repeated prompts, and without paused work", async () => {
  const clock = manualClock();
  const { core } = await testCore({}, clock);
  const old = { sessionId: 's', cwd: '/work/shop' };
  for (const id of ['a', 'b']) takePrompt(core, { ...old, text: '', line: { id } });
  setCapturePaused(core, true);
  takePrompt(core, { ...old, text: 'continue', line: { id: 'c' } });
  clock.advance(1000);
  setCapturePaused(core, false);

  for (const id of ['a', 'b', 'c'])
    takePrompt(core, { ...old, sessionId: 'fork', copied: true, text: 'continue', line: { id } });
  expect(core.db.values('SELECT queue FROM jobs')).toEqual(['local', 'local']);
});

test('a huge inline image is dropped, and a document with text is not', async () => {
  const { core } = await testCore();
  expect(stored(core, 'Bash', {}, `data:image/png;base64,${'A'.repeat(20_000_000)}`).output).toBe('[image]');
  const input = { type: 'document', content: 'A plan', password: 1234 };
  expect(stored(core, 'mcp__docs__create', input, '').input).toEqual({ ...input, password: '[redacted]' });
});
