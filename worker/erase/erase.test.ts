import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takePrompt } from '../../e2e/support/from-claude.ts';
import { idsIn, postHook } from '../../e2e/support/hook.ts';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { DAY } from '../core/clock.ts';
import { sweep } from './retention.ts';

const CANARY = 'zqxcanary';

/** Two projects with much else in them, the canary recalled into a receipt, and a backup. */
async function filled() {
  const tested = await testWorker();
  const { ask, core, sandbox, turn } = tested;
  for (let index = 0; index < 60; index++) {
    turn({
      sessionId: 'other',
      cwd: '/work/other',
      prompt: `Look at part ${index}`,
      commands: ['ls'],
      reply: `Part ${index} is fine.`,
    });
    if (index % 20 === 0)
      turn({
        prompt: `Always deploy ${CANARY} step ${index} first`,
        commands: [`echo ${CANARY}`],
        output: CANARY,
        reply: `Deployed ${CANARY}.`,
      });
  }
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  const projectId = (await ask('projects.list')).find(({ name }) => name === 'demo')!.id;
  expect((await ask('search', { q: CANARY })).results.length).toBeGreaterThan(0);

  expect(await postHook(sandbox, { hook_event_name: 'SessionStart', source: 'startup' })).toContain(CANARY);
  mkdirSync(core.paths.backups);
  core.db.sql('VACUUM INTO ?').run(join(core.paths.backups, 'cairn-format-1.db'));
  return { ...tested, projectId };
}

test.each(['conversation', 'project', 'memories'])(
  'forgetting the %s leaves no trace in the data folder',
  async (what) => {
    const { ask, core, projectId, sandbox } = await filled();
    const before = (await ask('projects.list')).find(({ name }) => name === 'other');
    if (what === 'conversation') await ask('forget', { sessionId: 's1' });
    if (what === 'project') await ask('forget', { projectId });
    if (what === 'memories') {
      for (const memoryId of core.db.values<number>('SELECT id FROM memories WHERE project_id = ?', projectId))
        await ask('forget', { memoryIds: [memoryId] });
    }
    expect((await ask('search', { q: CANARY })).results).toEqual([]);
    expect(filesHolding(sandbox.data, CANARY)).toEqual([]);
    expect((await ask('projects.list')).find(({ name }) => name === 'other')).toEqual(before);
    expect(core.db.connection.pragma('foreign_key_check')).toEqual([]);
  },
);

test("a forgotten conversation's past stays out, a fork's copy too, while its later work is captured", async () => {
  const { ask, clock, core } = await testWorker();
  const line = { sessionId: 's1', cwd: '/work/shop', text: 'Old', at: clock.now(), line: { id: 'a' } };
  takePrompt(core, line);
  await ask('forget', { sessionId: 's1' });
  clock.advance(1000);
  expect(takePrompt(core, { ...line, line: { id: 'b' } })).toEqual({ ok: false, reason: 'forgotten' });
  expect(takePrompt(core, { ...line, sessionId: 'fork' })).toEqual({ ok: false, reason: 'forgotten' });
  expect(takePrompt(core, { sessionId: 's1', cwd: '/work/shop', text: 'New' }).ok).toBe(true);
});

test('a private turn stays private when its conversation is forgotten meanwhile', async () => {
  const { ask, clock, turn } = await testWorker();
  turn({ promptId: 'p', prompt: '<private>x</private>' });
  await ask('forget', { sessionId: 's1' });
  clock.advance(1000);
  turn({ promptId: 'p', commands: ['make'] });
  expect((await ask('status')).toolCalls.paired).toBe(0);
});

test('only the raw output of old, summarized calls ages out, and the space comes back', async () => {
  const { ask, clock, core, turn } = await testWorker();
  const output = 'line of output\n'.repeat(2000);
  const outputs = () =>
    core.db.values(
      "SELECT session_id FROM payloads JOIN pending_messages ON id = message_id WHERE kind = 'tool_result' ORDER BY id",
    );
  const pages = () => core.db.connection.pragma('page_count', { simple: true }) as number;
  turn({ sessionId: 'stopped', commands: ['make'], output });
  await ask('jobs.stop', { sessionId: 'stopped' });
  turn({ sessionId: 'old', prompt: 'Build it', commands: Array(100).fill('make'), output, reply: 'Built.' });
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  clock.advance(89 * DAY);
  turn({ sessionId: 'recent', commands: ['make'], output, at: 0, reply: 'Built.' });
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  await sweep(core);
  expect(outputs()).toHaveLength(102);
  const [before, full] = [await ask('status'), pages()];

  clock.advance(2 * DAY);
  await expect.poll(outputs).toEqual(['stopped', 'recent']);
  await expect.poll(pages).toBeLessThan(full / 2);
  expect(await ask('status')).toEqual(before);
  expect((await ask('conversations.turns', { sessionId: 'old' })).items[0]?.prompts).toMatchObject([
    { text: 'Build it' },
  ]);
});

test('recall and the MCP tools go on after a Forget', async () => {
  const { ask, sandbox, memory, start, hook, read } = await testRecall();
  const kept = memory('Invoices are numbered without gaps', { files: ['invoice.ts'] });
  await ask('memories.pin', { id: kept, pinned: true });
  await ask('forget', { memoryIds: [memory('The tax is rounded down')] });

  expect(idsIn(await start())).toEqual([kept]);
  expect(idsIn(await read('invoice.ts', { session_id: 's2' }))).toEqual([kept]);
  await hook('PreToolUse', { tool_name: 'mcp__plugin_cairn_cairn__search', tool_use_id: 'call' });
  expect(idsIn(await (await mcpClient(sandbox)).call('search', { query: 'invoices' }, 'call'))).toEqual([kept]);
  expect((await ask('status')).problems).toEqual([]);
});

test('the ids of forgotten messages are never given out again', async () => {
  const { ask, core, turn } = await testWorker();
  turn({ prompt: 'First', commands: ['ls'] });
  const forgotten = core.db.values<number>('SELECT id FROM pending_messages');
  await ask('forget', { sessionId: 's1' });
  turn({ sessionId: 's2', prompt: 'Second', commands: ['ls'] });
  expect(core.db.value('SELECT min(id) FROM pending_messages')).toBeGreaterThan(Math.max(...forgotten));
});
