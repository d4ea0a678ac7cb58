import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { Queue } from './insert.ts';
import { jobsWhere, type StoredJob } from './jobs.ts';

/** In the order in which they are served. */
export const MODEL_QUEUES: Queue[] = ['live', 'background'];

/** Which jobs are passed over. */
export interface Skipping {
  /** Those that are known to need more tokens than this. */
  room?: number;
  ids?: Iterable<number>;
}

const DUE = 'run_at <= @now AND needs_tokens <= @room AND id NOT IN (SELECT value FROM json_each(@ids))';

function dueParameters({ clock }: Core, { room = Number.MAX_SAFE_INTEGER, ids = [] }: Skipping): object {
  return { now: clock.now(), room, ids: JSON.stringify([...ids]) };
}

/** The job that has been due longest, in the first of these queues that has one. */
export function nextQueued(core: Core, queues: Queue[], skipping: Skipping = {}): StoredJob | undefined {
  for (const queue of queues) {
    const [job] = jobsWhere(
      core.db,
      `id = (SELECT id FROM jobs INDEXED BY jobs_queued WHERE phase = 'queued' AND queue = @queue AND ${DUE} ORDER BY run_at LIMIT 1)`,
      { queue, ...dueParameters(core, skipping) },
    );
    if (job) return job;
  }
  return undefined;
}

/** The job that has waited longest for its audit. */
export function nextWaiting(core: Core, queues: Queue[], skipping: Skipping = {}): StoredJob | undefined {
  return jobsWhere(core.db, `phase = 'waiting' AND ${DUE} AND instr(@queues, queue) ORDER BY run_at LIMIT 1`, {
    queues: queues.join(),
    ...dueParameters(core, skipping),
  })[0];
}

/** What the smallest job needs, of those that are set aside and do not fit in this room. */
export function leastNeedOver(db: Db, room: number): number | undefined {
  return db.value<number>(
    `SELECT needs_tokens FROM jobs INDEXED BY jobs_too_large
     WHERE needs_tokens > 0 AND needs_tokens > ? AND status = 'pending' AND queue <> 'local' ORDER BY needs_tokens LIMIT 1`,
    room,
  );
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
