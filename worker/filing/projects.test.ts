import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { oweErasure } from '../privacy/erasures.ts';
import { clonesOf } from '../projects/folders.ts';
import { projectMerger } from './projects.ts';

const MOVE = { from: 1, into: 2 };

/** Large enough for a merge to take several slices. */
async function setUp() {
  const { core, sandbox } = await testCore();
  seedMemories(core, 10_000);
  const count = (id: number): number => core.db.value('SELECT count(*) FROM memories WHERE project_id = ?', id) ?? 0;
  return { core, sandbox, count, both: count(1) + count(2), merge: projectMerger(core) };
}

test('a merge that is cut short leaves two sound projects, and the next one moves the rest', async () => {
  const { core, sandbox, count, both, merge } = await setUp();
  const before = count(1);
  const merging = merge(MOVE);
  while (count(1) === before) await core.db.nextSlice();
  core.updateSettings({ excludedProjects: ['demo'] });
  await expect(merging).rejects.toThrow('demo is excluded');
  expect(count(1)).toBeGreaterThan(0);
  expect(core.db.values('SELECT memories FROM projects WHERE id < 3 ORDER BY id')).toEqual([count(1), count(2)]);
  expect(clonesOf(core.db, 1)).toEqual([sandbox.project]);

  core.updateSettings({ excludedProjects: [] });
  await merge(MOVE);
  expect(count(2)).toBe(both);
  expect(clonesOf(core.db, 2)).toContain(sandbox.project);
});

test('of two merges in opposite directions, the first wins', async () => {
  const { count, both, merge } = await setUp();
  const first = merge(MOVE);
  await expect(merge({ from: 2, into: 1 })).rejects.toThrow('no longer exists');
  await first;
  expect(count(2)).toBe(both);
});

test('a merge carries nothing out of a project that is being forgotten', async () => {
  const { core, count, merge } = await setUp();
  const merging = merge(MOVE);
  await core.db.nextSlice();
  const left = count(1);
  oweErasure(core, {
    memories: [],
    messages: [],
    turns: [],
    conversations: [],
    projectId: 1,
    lastJob: 0,
    lastMemory: 0,
  });
  await expect(merging).rejects.toThrow('being forgotten');
  expect(count(1)).toBe(left);
});
