import type { Page } from '../contract/activity.ts';
import type { MemoryBrief } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import { given, pageOf } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { anyBriefsWhere } from '../memory/read.ts';

const STANDINGS = {
  current: 'current',
  retired: 'deleted_at IS NULL AND retired_at IS NOT NULL',
  deleted: 'deleted_at IS NOT NULL',
};

/** Latest first. */
export function listMemories(db: Db, query: Parsed<'memories.list'>): Page<MemoryBrief> {
  const filter = given(query, {
    projectId: 'project_id = @projectId',
    kinds: 'kind IN (SELECT value FROM json_each(@kinds))',
    type: 'type = @type',
    // A whole path, its end, or a folder in it.
    file: `id IN (SELECT memory_id FROM memory_files WHERE ${given(query, { projectId: 'project_id = @projectId' })} AND instr(path, @file))`,
    since: 'at >= @since',
    until: 'at <= @until',
    pinned: query.pinned ? 'pinned' : 'NOT pinned',
    words:
      "NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(lower(title || ' ' || narrative), lower(value)))",
    cursor: '(at, id) < (@cursor ->> 0, @cursor ->> 1)',
  });
  const items = anyBriefsWhere(
    db,
    `${STANDINGS[query.standing]} AND ${filter} ORDER BY at DESC, id DESC LIMIT @limit`,
    {
      ...query,
      kinds: JSON.stringify(query.kinds),
      words: JSON.stringify(query.words),
    },
  );
  return pageOf(items, query.limit, ({ at, id }) => JSON.stringify([at, id]));
}
