import { expect, test } from 'vitest';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { DAY } from '../core/clock.ts';

const DRAFT = {
  type: 'decision' as const,
  title: 'Queue with SQLite',
  narrative: 'It needs no server.',
  facts: [],
  files: ['src/queue.ts'],
  concepts: ['Queue'],
};

async function withProject() {
  const tested = await testWorker();
  tested.turn({ prompt: 'Hello' });
  const found = async (q: string) =>
    (await tested.ask('search', { q, kinds: ['observation'] })).results.map(({ id }) => id);
  return {
    ...tested,
    found,
    add: async (draft = {}) => (await tested.ask('memories.add', { projectId: 1, ...DRAFT, ...draft })).id,
  };
}

test('adding, editing, deleting and undoing reach search and recall at once', async () => {
  const { add, ask, clock, core, found } = await withProject();
  const id = await add({ narrative: 'It needs no server. <private>x</private>' });
  expect(await ask('memories.get', { id })).toMatchObject({
    narrative: 'It needs no server. [private]',
    concepts: ['queue'],
    author: 'user',
  });

  await ask('memories.edit', { ...DRAFT, id, title: 'Queue with Postgres' });
  expect([await found('sqlite'), await found('postgres')]).toEqual([[], [id]]);
  expect((await ask('recall.preview', { projectId: 1 })).text).toContain('Postgres');

  await ask('memories.delete', { id, deleted: true });
  expect([await found('postgres'), (await ask('status')).memories]).toEqual([[], 0]);
  await ask('memories.delete', { id, deleted: false });
  expect([await found('postgres'), (await ask('status')).memories]).toEqual([[id], 1]);

  await ask('memories.delete', { id, deleted: true });
  clock.advance(2 * DAY);
  await expect.poll(() => core.db.value('SELECT count(*) FROM memories')).toBe(0);
});

test('the list pages through memories of the same moment without gaps, and filters', async () => {
  const { add, ask } = await withProject();
  for (let index = 0; index < 7; index++) await add({ title: `Memory ${index}`, files: [`src/${index % 2}.ts`] });
  const ids: number[] = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await ask('memories.list', { projectId: 1, limit: 3, cursor });
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.next;
  }
  expect(ids).toEqual([7, 6, 5, 4, 3, 2, 1]);
  expect((await ask('memories.list', { file: '1.ts', kinds: ['observation'] })).items).toHaveLength(3);
});

test('the graph shows what is known about a file, and stays small', async () => {
  const { add, ask } = await withProject();
  for (let index = 0; index < 60; index++) await add({ title: `Memory ${index}`, concepts: [`topic ${index}`] });
  const [focus] = await ask('graph.find', { q: 'QUEUE.ts' });
  const graph = await ask('graph.around', { focus });
  expect(graph).toMatchObject({ focus: focus!.id, omitted: 42 });
  expect(graph.nodes.length).toBeLessThanOrEqual(42);
  const ids = new Set(graph.nodes.map(({ id }) => id));
  expect(graph.links.every(({ source, target }) => ids.has(source) && ids.has(target))).toBe(true);
  expect(await ask('graph.around', { projectId: 1 })).toEqual(graph);
});
