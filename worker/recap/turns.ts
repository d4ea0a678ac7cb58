import type { Commit } from '../contract/recap.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { type Work, workOf } from '../stories/work.ts';

/** Some months of steady work. */
const MOST_READ = 5000;

export interface Period {
  since: number;
  until: number;
  projectId?: number;
}

/** What every step of reading one branch is handed. */
export interface Reading {
  commits: Commit[];
  /** Await it often, to let hooks through. */
  pace: () => Promise<void>;
}

/** What still stands of a period's work, oldest first. `since` is later than asked if there was too much. */
export async function workIn(core: Core, period: Period): Promise<{ work: Work[]; since: number }> {
  const { db } = core;
  const rows = db
    .sql<{ id: number; at: number }>(
      `SELECT id, at FROM memories WHERE at BETWEEN @since AND @until AND ${given(period, { projectId: 'project_id = @projectId' })}
         AND current AND (kind = 'summary' OR kind = 'observation' AND (edited OR type IN ('decision', 'gotcha')))
       ORDER BY at DESC, id DESC LIMIT ${MOST_READ}`,
    )
    .all(period);
  const pace = pacer(db);
  const work: Work[] = [];
  for (const { id } of rows.toReversed()) {
    await pace();
    const one = workOf(core, id);
    if (one) work.push(one);
  }
  return { work, since: rows[MOST_READ - 1]?.at ?? period.since };
}

export function unsummarizedIn(db: Db, period: Period): number {
  const count = db.value<number>(
    `SELECT count(*) FROM jobs WHERE status IN ('pending', 'failed') AND kind = 'summarize'
       AND at BETWEEN @since AND @until AND ${given(period, { projectId: 'project_id = @projectId' })}`,
    period,
  );
  return count ?? 0;
}

export function lastWorkBefore(db: Db, period: Period): number | null {
  const at = db.value<number>(
    `SELECT at FROM memories WHERE at < @since AND ${given(period, { projectId: 'project_id = @projectId' })}
       AND kind = 'summary' AND current ORDER BY at DESC LIMIT 1`,
    period,
  );
  return at ?? null;
}
