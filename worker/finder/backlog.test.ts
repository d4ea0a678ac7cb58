import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { testFinder } from '../../e2e/support/test-finder.ts';
import { writeMark } from '../db/marks.ts';
import { ingestObservation } from '../ingest/observation.ts';
import { ingestPrompt } from '../ingest/prompt.ts';
import { retireMemory } from '../memory/store.ts';
import { backlogSize } from './backlog.ts';
import { indexFaults } from './check.ts';
import { GATHER_MS } from './chore.ts';
import { createFinder } from './finder.ts';

test('a write is indexed shortly after, with nobody searching', async () => {
  const { core, clock, remember } = await testFinder();
  remember('one');
  expect(backlogSize(core.db)).toBe(1);
  clock.advance(GATHER_MS);
  await expect.poll(() => backlogSize(core.db)).toBe(0);
  expect(indexFaults(core.db)).toEqual([]);
});

test('a store that cannot be written is still searched, and says that its index is behind', async () => {
  const { core, clock, finder, remember, titles } = await testFinder();
  remember('old apples');
  await finder.catchUp();
  remember('new apples');
  core.db.connection.pragma('query_only = ON');
  expect(await titles('apples')).toEqual(['old apples']);
  expect([...core.problems.values()]).toEqual([expect.stringContaining('search index is not up to date')]);
  core.db.connection.pragma('query_only = OFF');
  clock.advance(GATHER_MS);
  await expect.poll(() => core.problems.size).toBe(0);
  expect(await titles('apples')).toHaveLength(2);
});

test('the index follows edits, supersession, deletion and its undoing', async () => {
  const { core, remember, titles } = await testFinder();
  const id = remember('apples');
  const change = (set: string) => core.db.sql(`UPDATE memories SET ${set} WHERE id = ?`).run(id);
  expect(await titles('apples')).toEqual(['apples']);
  change("title = 'pears'");
  expect([await titles('apples'), await titles('pears')]).toEqual([[], ['pears']]);
  change('deleted_at = 1');
  expect(await titles('pears')).toEqual([]);
  change('deleted_at = NULL');
  expect(await titles('pears')).toEqual(['pears']);
  retireMemory(core, id, null);
  expect(await titles('pears')).toEqual([]);
  expect(indexFaults(core.db)).toEqual([]);
});

test('what a rolled-back transaction indexed is not confused with the rows that take its ids', async () => {
  const { core, finder, projectId, remember, titles } = await testFinder();
  const failing = () => {
    remember('ghost');
    expect(finder.match('ghost real', { projectId, kinds: ['observation'], limit: 1 })).toHaveLength(1);
    throw new Error('rolled back');
  };
  expect(() => core.db.transaction(failing)).toThrow('rolled back');
  remember('real');
  expect([await titles('ghost'), await titles('real')]).toEqual([[], ['real']]);
});

test.each([0, 1000])('after a purge no trace of deleted text is in the file, beside %i other rows', async (others) => {
  const { core, sandbox, finder, remember, titles } = await testFinder();
  const { db } = core;
  const origin = { sessionId: 'kept', cwd: sandbox.project };
  const id = remember('xqzmemoryvv');
  ingestPrompt(core, { ...origin, sessionId: 'gone', text: 'yqzpromptvv' });
  const use = { tool: 'Bash', input: { command: 'make' } };
  ingestObservation(core, {
    ...origin,
    toolUseId: 'a',
    use,
    result: { response: 'Error: wqzoutputvv', isError: true },
  });
  seedMemories(core, others);
  expect(await titles('xqzmemoryvv yqzpromptvv wqzoutputvv')).toHaveLength(3);

  db.sql('DELETE FROM memories WHERE id = ?').run(id);
  db.sql("DELETE FROM conversations WHERE session_id = 'gone'").run();
  db.sql("DELETE FROM payloads WHERE body LIKE 'Error%'").run();
  await finder.purge();
  db.rewriteFile();
  // FTS5 drops the start that a term shares with the one before it.
  expect(['memoryvv', 'promptvv', 'outputvv'].flatMap((end) => filesHolding(sandbox.data, end))).toEqual([]);
  expect(await titles('make')).toEqual(['Bash: make']);
  expect(indexFaults(db)).toEqual([]);
});

test('indexing the same rows twenty times, beside other writes, takes no more room', async () => {
  const { core, finder, remember } = await testFinder();
  seedMemories(core, 300);
  await finder.catchUp();
  const pages = () => core.db.value<number>("SELECT count(*) FROM dbstat WHERE name LIKE 'search%'")!;
  const before = pages();
  for (let round = 0; round < 20; round++) {
    const rebuilt = finder.rebuild();
    remember(`round ${round}`);
    await rebuilt;
  }
  expect(pages()).toBeLessThan(before * 1.15);
  expect(indexFaults(core.db)).toEqual([]);
});

test('the check names each kind of damage, and a new stamp rebuilds the index', async () => {
  const { core, finder, remember, titles } = await testFinder();
  const [lost, altered] = [remember('apples'), remember('pears')];
  await finder.catchUp();
  core.db.sql('DELETE FROM search_documents WHERE key = ?').run(lost);
  core.db.sql("UPDATE search_documents SET terms = ' plum ' WHERE key = ?").run(altered);
  expect(indexFaults(core.db)).toEqual([
    `memory ${lost} is not indexed`,
    `memory ${altered} is indexed as it used to be`,
    expect.stringContaining('has gone'),
    'the full-text index differs from its documents',
  ]);

  writeMark(core.db, 'search.tokenizer', 0);
  await createFinder(core, { background: false }).close();
  expect(await titles('apples pears')).toHaveLength(2);
  expect(indexFaults(core.db)).toEqual([]);
});
