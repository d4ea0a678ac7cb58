import type { Page } from '../contract/activity.ts';
import type { MemoryBrief } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import { given, pageOf } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { anyBriefsWhere } from '../memory/read.ts';
import { IS_CURRENT, LATEST_FIRST, walkBack } from '../memory/walk.ts';

const STANDINGS = {
  current: IS_CURRENT,
  retired: 'deleted_at IS NULL AND retired_at IS NOT NULL',
  deleted: 'deleted_at IS NOT NULL',
};

/** Latest first. */
export async function listMemories(db: Db, query: Parsed<'memories.list'>): Promise<Page<MemoryBrief>> {
  const { standing, pinned, limit } = query;
  const filter = given(query, {
    kinds: 'kind IN (SELECT value FROM json_each(@kinds))',
    type: 'type = @type',
    // A whole path, its end, or a folder in it.
    file: 'EXISTS (SELECT 1 FROM memory_files WHERE memory_id = memories.id AND instr(path, @file))',
    pinned: `id ${pinned ? '' : 'NOT'} IN (SELECT id FROM memories INDEXED BY memories_pinned WHERE pinned)`,
    words:
      "NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(lower(title || ' ' || narrative), lower(value)))",
  });
  const lists = { kinds: JSON.stringify(query.kinds), words: JSON.stringify(query.words) };
  const items: MemoryBrief[] = [];
  for await (const { clause, values } of walkBack(db, { ...query, whole: pinned })) {
    const where = `${STANDINGS[standing]} AND ${clause} AND ${filter} ${LATEST_FIRST} LIMIT @limit`;
    items.push(...anyBriefsWhere(db, where, { ...query, ...lists, ...values, limit: limit - items.length }));
    if (items.length === limit) break;
  }
  return pageOf(items, limit, ({ at, id }) => JSON.stringify([at, id]));
}
