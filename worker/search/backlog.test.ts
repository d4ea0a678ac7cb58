import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeCall, takePrompt } from '../../e2e/support/from-claude.ts';
import { testSearch } from '../../e2e/support/test-search.ts';
import { writeNumber } from '../db/numbers.ts';
import { wipeTraces } from '../db/wipe.ts';
import { retireMemory } from '../memory/standing.ts';
import { compaction } from '../search-engine/segments.ts';
import { backlogSize } from './backlog.ts';
import { indexFaults } from './check.ts';
import { GATHER_MS } from './indexing-task.ts';
import { createSearch } from './search.ts';

test('a write is indexed shortly after, with nobody searching', async () => {
  const { core, clock, remember } = await testSearch();
  remember('one');
  expect(backlogSize(core.db)).toBe(1);
  clock.advance(GATHER_MS);
  await expect.poll(() => backlogSize(core.db)).toBe(0);
  expect(indexFaults(core.db)).toEqual([]);
});

test('a store that cannot be written is still searched, and says that its index is behind', async () => {
  const { core, clock, search, remember, titles } = await testSearch();
  remember('old apples');
  await search.catchUp();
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
  const { core, remember, titles } = await testSearch();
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
  const { core, search, projectId, remember, titles } = await testSearch();
  const failing = () => {
    remember('ghost');
    expect(search.match('ghost real', { projectId, kinds: ['observation'], limit: 1 })).toHaveLength(1);
    throw new Error('rolled back');
  };
  expect(() => core.db.transaction(failing)).toThrow('rolled back');
  remember('real');
  expect([await titles('ghost'), await titles('real')]).toEqual([[], ['real']]);
});

test.each([0, 1000])('after a purge no trace of deleted text is in the file, beside %i other rows', async (others) => {
  const { core, sandbox, search, remember, titles } = await testSearch();
  const { db } = core;
  const origin = { sessionId: 'kept', cwd: sandbox.project };
  const id = remember('xqzmemoryvv');
  takePrompt(core, { ...origin, sessionId: 'gone', text: 'yqzpromptvv' });
  const use = { tool: 'Bash', input: { command: 'make' } };
  takeCall(core, {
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
  await search.purge();
  await wipeTraces(db, new AbortController().signal);
  // FTS5 drops the start that a term shares with the one before it.
  expect(['memoryvv', 'promptvv', 'outputvv'].flatMap((end) => filesHolding(sandbox.data, end))).toEqual([]);
  expect(await titles('make')).toEqual(['Bash: make']);
  expect(indexFaults(db)).toEqual([]);
});

test('a compaction goes on to its end while newer rows are indexed', async () => {
  const { core, search, projectId, remember } = await testSearch(undefined, false);
  const { db } = core;
  seedMemories(core, 3000);
  const id = remember('zzzforgottenvv');
  await search.purge();
  db.sql('DELETE FROM memories WHERE id = ?').run(id);
  const hook = () => search.match('apples', { projectId, kinds: ['observation'], limit: 1 });
  hook();

  for (const step = compaction(db); db.transaction(step);)
    for (let segment = 0; segment < 2 && db.value<number>('SELECT count(*) FROM memories')! < 3002; segment++) {
      remember('apples');
      hook();
    }
  expect(db.value("SELECT count(*) FROM search_terms_data WHERE instr(block, CAST('forgottenvv' AS BLOB))")).toBe(0);
  expect(indexFaults(db)).toEqual([]);
});

test('behind a long backlog, hooks find the newest row and leave the rest to the background', async () => {
  const { core, search, projectId, remember } = await testSearch(undefined, false);
  const found = (text: string) =>
    search.match(text, { projectId, kinds: ['observation'], limit: 1 }).map(({ id }) => id);
  seedMemories(core, 500);
  const apples = remember('apples');
  expect(found('apples')).toEqual([apples]);
  const left = backlogSize(core.db);
  const pears = remember('pears');
  expect([found('pears'), found('apples')]).toEqual([[pears], [apples]]);
  expect(backlogSize(core.db)).toBe(left);
});

test('indexing the same rows twenty times, beside other writes, takes no more room', async () => {
  const { core, search, remember } = await testSearch();
  seedMemories(core, 300);
  await search.catchUp();
  const pages = () => core.db.value<number>("SELECT count(*) FROM dbstat WHERE name LIKE 'search%'")!;
  const before = pages();
  for (let round = 0; round < 20; round++) {
    const rebuilt = search.rebuild();
    remember(`round ${round}`);
    await rebuilt;
  }
  expect(pages()).toBeLessThan(before * 1.15);
  expect(indexFaults(core.db)).toEqual([]);
});

test('the check names each kind of damage, and a new stamp rebuilds the index', async () => {
  const { core, search, remember, titles } = await testSearch();
  const [lost, altered] = [remember('apples'), remember('pears')];
  await search.catchUp();
  core.db.sql('DELETE FROM search_documents WHERE key = ?').run(lost);
  core.db.sql("UPDATE search_documents SET terms = ' plum ' WHERE key = ?").run(altered);
  expect(indexFaults(core.db)).toEqual([
    `memory ${lost} is not indexed`,
    `memory ${altered} is indexed as it used to be`,
    expect.stringContaining('has gone'),
    'the full-text index differs from its documents',
  ]);

  writeNumber(core.db, 'search.tokenizer', 0);
  await createSearch(core, { background: false }).close();
  expect(await titles('apples pears')).toHaveLength(2);
  expect(indexFaults(core.db)).toEqual([]);
});
