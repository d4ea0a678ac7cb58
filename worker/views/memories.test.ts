import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { requests, type Args } from '../contract/requests.ts';
import { listMemories } from './memories.ts';

test('the pages of a filtered list hold each memory once, however many steps they take', async () => {
  const { core } = await testCore();
  const { db } = core;
  seedMemories(core, 7000);
  // Many share a time, also where one step ends and the next begins.
  db.sql('UPDATE memories SET at = id / 7, pinned = id % 900 = 0, retired_at = iif(id % 3 = 2, 1, NULL)').run();
  const cases: [Args<'memories.list'>, string][] = [
    [{ standing: 'retired', limit: 200 }, 'NOT current'],
    [{ words: ['Deploy', 'lock'], limit: 3 }, "current AND text LIKE '%deploy%' AND text LIKE '%lock%'"],
    [{ pinned: true, limit: 2 }, 'current AND pinned'],
    [{ projectId: 1, type: 'bugfix' }, "current AND project_id = 1 AND type = 'bugfix'"],
    [
      { file: 'file/deploy', limit: 20 },
      "current AND id IN (SELECT memory_id FROM memory_files WHERE path LIKE '%file/deploy%')",
    ],
    [{ since: 100, until: 900, kinds: ['summary'] }, "current AND at BETWEEN 100 AND 900 AND kind = 'summary'"],
  ];
  for (const [filter, clause] of cases) {
    const listed: number[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await listMemories(db, requests['memories.list'].args.parse({ ...filter, cursor }));
      listed.push(...page.items.map(({ id }) => id));
      cursor = page.next;
    }
    expect(listed.length).toBeGreaterThan(3);
    expect(listed).toEqual(
      db.values(`SELECT id, title || narrative AS text FROM memories WHERE ${clause} ORDER BY at DESC, id DESC`),
    );
  }
});
