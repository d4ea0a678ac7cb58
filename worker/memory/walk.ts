import { pacer } from '../core/slices.ts';
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';

export const ROWS_A_STEP = 2000;
export const LATEST_FIRST = 'ORDER BY at DESC, id DESC';
/** The same as the column `current`, which the indexes of a walk cannot answer for. */
export const IS_CURRENT = 'retired_at IS NULL AND deleted_at IS NULL';

interface Span {
  projectId?: number;
  since?: number;
  until?: number;
  /** The time and id of a memory, as a JSON array. The walk starts behind it. */
  cursor?: string;
  /** One stretch for all of it, where an index names the few memories that are wanted. */
  whole?: boolean;
}

/** A condition on `memories` that holds for some that follow one another in time, and its named parameters. */
interface Stretch {
  clause: string;
  values: Span & { end?: string };
}

/** Goes through the memories, latest first, in stretches that are quick to read. Hooks get through between them. */
export async function* walkBack(db: Db, { projectId, since, until, cursor, whole }: Span): AsyncGenerator<Stretch> {
  const pace = pacer(db);
  const inProject = given({ projectId }, { projectId: 'project_id = @projectId' });
  const notTooOld = given({ since }, { since: 'at >= @since' });
  do {
    const values = { projectId, since, until, cursor };
    // Given both a time and a cursor, SQLite would start each stretch at the time.
    const from = cursor ? '(at, id) < (@cursor ->> 0, @cursor ->> 1)' : given(values, { until: 'at <= @until' });
    const end = whole
      ? undefined
      : db.value<string>(
          `SELECT json_array(at, id) FROM memories WHERE ${inProject} AND ${from} AND ${notTooOld} ${LATEST_FIRST} LIMIT 1 OFFSET ${ROWS_A_STEP}`,
          values,
        );
    const to = end ? '(at, id) >= (@end ->> 0, @end ->> 1)' : notTooOld;
    yield { clause: `${inProject} AND ${from} AND ${to}`, values: { ...values, end } };
    cursor = end;
    await pace();
  } while (cursor);
}
