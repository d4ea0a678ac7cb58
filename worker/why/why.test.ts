import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import type { Args } from '../contract/requests.ts';

async function setUp() {
  const recall = await testRecall();
  recall.git('init', '-b', 'main');
  const why = (path: string, more: Partial<Args<'why'>> = {}) =>
    recall.ask('why', { projectId: recall.projectId, path, ...more });
  return { ...recall, why };
}

test('a file leads to its requests, the answer behind a yes, its reasons and the last word', async () => {
  const { work, memory, why, sandbox } = await setUp();
  const file = 'src/cache.ts';
  await work({
    prompt: 'Why is the price list slow?',
    reply: 'Each price is fetched alone. A cache would spare that.',
  });
  await work({ prompt: 'yes please', calls: [{ edit: file }], reply: 'I added a cache, since prices seldom change.' });
  await work({ prompt: 'Expire entries after an hour', calls: [{ edit: file }], reply: 'Entries now expire hourly.' });
  await work({ prompt: 'That broke the checkout page', reply: 'I see.' });
  await work({ prompt: 'Rename the logger', calls: [{ edit: 'src/log.ts' }] }, { session_id: 's2' });
  const note = memory('Prices may be an hour old', { files: [file] });

  const { notes, changes, earlier } = await why(file);
  expect({ notes, changes, earlier }).toMatchObject({
    notes: [{ id: note }],
    changes: [
      {
        request: 'Expire entries after an hour',
        leadUp: null,
        remarks: '[The user said next: “That broke the checkout page”]',
      },
      {
        sessionId: 's1',
        branch: 'main',
        request: 'yes please',
        leadUp: { request: 'Why is the price list slow?', answer: expect.stringContaining('fetched alone') },
        reason: 'I added a cache, since prices seldom change.',
        remarks: expect.stringContaining(`Reworked later in that conversation, in #${changes[0]!.memoryId}`),
      },
    ],
    earlier: 0,
  });
  expect(await why(file, { limit: 1 })).toMatchObject({ changes: [changes[0]], earlier: 1 });
  const told = await (await mcpClient(sandbox)).call('why', { path: 'cache.ts', project: 'demo' });
  expect(told).toMatch(/Asked: “Why is the price list slow\?”\n.*fetched alone.*\n {2}Then: “yes please”/);
});

test('a path may be given as people give it', async () => {
  const { work, why, sandbox } = await setUp();
  for (const edit of ['src/a/index.ts', 'src/b/index.ts', 'src/b/tax.ts', 'src/bank.ts'])
    await work({ prompt: `Write the module ${edit}`, calls: [{ edit }] });
  sandbox.write('demo/src/b/tax.ts', 'export const rate = 19;\n');
  const cwd = `${sandbox.project}/src/b`;
  for (const path of [
    'tax.ts',
    './tax.ts',
    'src/b/tax.ts',
    `${cwd}/tax.ts`,
    'b/tax.ts:12:3',
    '../b/tax.ts#L3',
    '@src/b/tax.ts',
  ])
    expect(await why(path, { cwd }), path).toMatchObject({ path: 'src/b/tax.ts', changes: [{}] });
  expect((await why('.', { cwd })).changes).toHaveLength(2);
  expect((await why('src/b/')).changes).toHaveLength(2);
  expect((await why('.', { cwd: sandbox.project })).changes).toHaveLength(4);
  await expect(why('index.ts')).rejects.toThrow(/Several files .* src\/a\/index.ts, src\/b\/index.ts/);
  sandbox.write('demo/tax.ts', '');
  expect(await why('tax.ts', { cwd: sandbox.project })).toMatchObject({ path: 'tax.ts', changes: [] });
  expect(await why("%_' OR 1")).toMatchObject({ changes: [] });

  await work({ prompt: 'Give the tax module a better name', calls: [['git mv src/b/tax.ts src/b/vat.ts']] });
  for (const path of ['src/b/vat.ts', 'src/a/../b/vat.ts']) expect((await why(path)).changes).toHaveLength(2);
});

test('nothing is told that was taken back, retired, or corrected by the user', async () => {
  const { work, why, ask, core } = await setUp();
  for (const session_id of ['s1', 's2', 's3'])
    await work({ prompt: `Use the old queue in ${session_id}`, calls: [{ edit: 'queue.ts' }] }, { session_id });
  const [edited, retired] = (await why('queue.ts')).changes.map(({ memoryId }) => memoryId);
  core.db.sql("UPDATE turns SET taken_back = 1 WHERE session_id = 's1'").run();
  await ask('memories.retire', { id: retired!, retired: true });
  const sections = { request: 'Use the new queue', investigated: '', learned: '', nextSteps: '', notes: '' };
  await ask('memories.edit', {
    id: edited!,
    type: 'change',
    title: 'Queue',
    narrative: 'It retries.',
    files: ['queue.ts'],
    sections,
  });
  expect((await why('queue.ts')).changes).toMatchObject([{ request: 'Use the new queue', reason: 'It retries.' }]);
});

test('a folder with most of a large project gives its latest turns, and counts the rest', async () => {
  const { core, why } = await setUp();
  seedMemories(core, 9000);
  core.db.sql('UPDATE memories SET project_id = 1, retired_at = iif(id % 7 = 0, 1, NULL), at = id / 30').run();
  core.db.sql("UPDATE memory_files SET path = 'srcs' || path WHERE memory_id % 11 = 0").run();
  const turns = core.db.values<number>(
    "SELECT id FROM memories WHERE kind = 'summary' AND current AND id % 11 > 0 ORDER BY id DESC",
  );
  const { changes, earlier } = await why('src', { limit: 3 });
  expect(changes.map(({ memoryId }) => memoryId)).toEqual(turns.slice(0, 3));
  expect(earlier).toBe(turns.length - 3);
});
