import type { Page } from '../contract/activity.ts';
import type { MemoryBrief } from '../contract/memory.ts';
import type { Parsed } from '../contract/requests.ts';
import { pacer } from '../core/slices.ts';
import { given, pageOf } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { anyBriefsWhere } from '../memory/read.ts';

const STANDINGS = {
  current: 'current',
  retired: 'deleted_at IS NULL AND retired_at IS NOT NULL',
  deleted: 'deleted_at IS NOT NULL',
};

const ROWS_A_STEP = 2000;
const LATEST_FIRST = 'ORDER BY at DESC, id DESC';

/** Latest first. Few memories may pass a filter, so the walk back in time is in steps that let hooks through. */
export async function listMemories(db: Db, query: Parsed<'memories.list'>): Promise<Page<MemoryBrief>> {
  const { standing, file, pinned, limit } = query;
  const inProject = given(query, { projectId: 'project_id = @projectId' });
  const filter = given(query, {
    kinds: 'kind IN (SELECT value FROM json_each(@kinds))',
    type: 'type = @type',
    // A whole path, its end, or a folder in it.
    file: `id IN (SELECT memory_id FROM memory_files WHERE ${inProject} AND instr(path, @file))`,
    pinned: pinned ? 'id IN (SELECT id FROM memories INDEXED BY memories_pinned WHERE pinned)' : 'NOT pinned',
    words:
      "NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(lower(title || ' ' || narrative), lower(value)))",
  });
  const lists = { kinds: JSON.stringify(query.kinds), words: JSON.stringify(query.words) };
  const items: MemoryBrief[] = [];
  const pace = pacer(db);
  for (let { cursor } = query; items.length < limit; await pace()) {
    const values = { ...query, ...lists, cursor, limit: limit - items.length };
    // Given both a time and a cursor, SQLite would start each step at the time.
    const from = cursor ? '(at, id) < (@cursor ->> 0, @cursor ->> 1)' : given(query, { until: 'at <= @until' });
    const since = given(query, { since: 'at >= @since' });
    // An index of their own names the few that these filters let pass.
    const end =
      file !== undefined || pinned
        ? undefined
        : db.value<string>(
            `SELECT json_array(at, id) FROM memories WHERE ${inProject} AND ${from} AND ${since} ${LATEST_FIRST} LIMIT 1 OFFSET ${ROWS_A_STEP}`,
            values,
          );
    const to = end ? '(at, id) >= (@end ->> 0, @end ->> 1)' : since;
    const clause = [STANDINGS[standing], inProject, from, to, filter].join(' AND ');
    items.push(...anyBriefsWhere(db, `${clause} ${LATEST_FIRST} LIMIT @limit`, { ...values, end }));
    if (!end) break;
    cursor = end;
  }
  return pageOf(items, limit, ({ at, id }) => JSON.stringify([at, id]));
}
