import type { MessageStatus } from '../contract/activity.ts';
import type { Core } from '../core/core.ts';
import { given } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import type { Queue } from './insert.ts';
import { jobsWhere, restingPhase, transition, type StoredJob } from './jobs.ts';

export interface JobFilter {
  jobId?: number;
  sessionId?: string;
  importId?: number;
  projectId?: number;
  reason?: string;
}

/** A condition on `jobs`, with the filter's keys as its named parameters. */
export function matching(filter: JobFilter): string {
  return given(filter, {
    jobId: 'jobs.id = @jobId',
    sessionId: 'jobs.session_id = @sessionId',
    importId: 'import_id = @importId',
    // The plus keeps the planner on the narrower index when a conversation is given too.
    projectId: `${filter.sessionId === undefined ? '' : '+'}jobs.project_id = @projectId`,
    reason: 'failed_reason = @reason',
  });
}

/** The runner aborts the calls of these jobs as soon as it hears of the change. */
export function stopJobs(core: Core, filter: JobFilter): number[] {
  return each(core, filter, 'pending', (job) => transition(core, job, 'cancelled'));
}

export function dismissJobs(core: Core, filter: JobFilter): number {
  return each(core, filter, 'failed', (job) => transition(core, job, 'cancelled')).length;
}

export function resumeJobs(core: Core, { jobIds, ...filter }: JobFilter & { jobIds?: number[] }): number {
  const only = jobIds && new Set(jobIds);
  return each(core, filter, 'cancelled', (job) => (only?.has(job.id) ?? true) && restart(core, job)).length;
}

export function retryJobs(core: Core, filter: JobFilter): number {
  return each(core, filter, 'failed', (job) => restart(core, job)).length;
}

/** Gives the backlog to the local observer. A call that is running finishes, but is that job's last. */
export function processLocally(core: Core): number {
  core.changed('activity');
  return core.db
    .sql("UPDATE jobs SET queue = 'local', open = 0, run_at = ? WHERE status = 'pending'")
    .run(core.clock.now()).changes;
}

/** Drops what a model has made of a job so far, and the call that is running for it. A pending job is queued afresh. */
export function startOver(core: Core, job: StoredJob): void {
  const wasPending = job.phase !== 'failed' && job.phase !== 'cancelled';
  if (wasPending) transition(core, job, 'cancelled');
  core.db.sql('UPDATE jobs SET candidates = NULL, raw_reply = NULL WHERE id = ?').run(job.id);
  if (wasPending) transition(core, job, 'queued');
}

function restart(core: Core, job: StoredJob): boolean {
  return (
    job.kind !== 'unreadable' &&
    transition(core, job, restingPhase(job), { attempts: 0, crashes: 0, failed_reason: null, raw_reply: null })
  );
}

/** Answers with the ids of the jobs that were changed. */
function each(core: Core, filter: JobFilter, status: MessageStatus, change: (job: StoredJob) => boolean): number[] {
  return core.db.transaction(() =>
    jobsWhere(core.db, `status = @status AND ${matching(filter)}`, { ...filter, status })
      .filter(change)
      .map(({ id }) => id),
  );
}

/** An import that is taken up again may have been told otherwise about the model. */
export function requeueNotes(db: Db, importId: number, queue: Queue): void {
  db.sql("UPDATE jobs SET queue = ? WHERE import_id = ? AND status IN ('pending', 'cancelled') AND kind = 'notes'").run(
    queue,
    importId,
  );
}
