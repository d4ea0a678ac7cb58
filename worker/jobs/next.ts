import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { Queue } from './insert.ts';
import { jobsWhere, type StoredJob } from './jobs.ts';

/** In the order in which they are served. */
export const MODEL_QUEUES: Queue[] = ['live', 'background'];

/** The job that has been due longest, in the first of these queues that has one. */
export function nextQueued({ db, clock }: Core, queues: Queue[]): StoredJob | undefined {
  for (const queue of queues) {
    const [job] = jobsWhere(
      db,
      "id = (SELECT id FROM jobs INDEXED BY jobs_queued WHERE phase = 'queued' AND queue = ? AND run_at <= ? ORDER BY run_at LIMIT 1)",
      queue,
      clock.now(),
    );
    if (job) return job;
  }
  return undefined;
}

/** The job that has waited longest for its audit. */
export function nextWaiting({ db, clock }: Core, queues: Queue[]): StoredJob | undefined {
  return jobsWhere(
    db,
    "phase = 'waiting' AND run_at <= ? AND instr(?, queue) ORDER BY run_at LIMIT 1",
    clock.now(),
    queues.join(),
  )[0];
}

/** When the next quiet spell or backoff ends. */
export function nextDueAt(db: Db, now: number): number | undefined {
  const earliest = (phase: string): string =>
    `SELECT min(run_at) AS due FROM jobs WHERE phase = '${phase}' AND run_at > @now`;
  return (
    db.value<number | null>(`SELECT min(due) FROM (${earliest('queued')} UNION ALL ${earliest('waiting')})`, { now }) ??
    undefined
  );
}

export function hasModelWork(db: Db): boolean {
  return Boolean(
    db.value(
      `SELECT EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_queued WHERE phase = 'queued' AND queue IN ('live', 'background'))
           OR EXISTS (SELECT 1 FROM jobs WHERE phase IN ('extracting', 'waiting', 'auditing'))`,
    ),
  );
}
