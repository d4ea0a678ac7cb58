import type { JobKind, Phase } from '../contract/activity.ts';
import type { ObserverKind } from '../contract/settings.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { Queue } from './insert.ts';

export interface StoredJob {
  id: number;
  kind: JobKind;
  phase: Phase;
  queue: Queue;
  projectId: number;
  sessionId: string;
  turnId: number;
  at: number;
  attempts: number;
  crashes: number;
  /** It is sent without other jobs' messages, to see whether those were at fault. */
  isolated: number;
  observer: ObserverKind | null;
  candidates: string | null;
  /** What was wrong with the model's last reply, if the last attempt got one. */
  replyProblem: string | null;
}

/** The jobs that fit a clause, such as `phase = 'waiting' ORDER BY run_at`. */
export function jobsWhere(db: Db, clause: string, ...parameters: unknown[]): StoredJob[] {
  return db
    .sql<StoredJob>(
      `SELECT id, kind, phase, queue, project_id AS projectId, session_id AS sessionId, turn_id AS turnId, at, attempts, crashes,
              isolated, observer, candidates, iif(raw_reply IS NULL, NULL, failed_reason) AS replyProblem
       FROM jobs WHERE ${clause}`,
    )
    .all(...parameters);
}

/** False once the job has been stopped or forgotten behind the back of whoever holds this copy. */
export function isUnchanged(db: Db, { id, phase }: StoredJob): boolean {
  return db.value<Phase>('SELECT phase FROM jobs WHERE id = ?', id) === phase;
}

const NEXT: Record<Phase, Phase[]> = {
  // The local observer does a job whole, in one transaction.
  queued: ['extracting', 'done', 'queued', 'failed', 'cancelled'],
  extracting: ['waiting', 'merging', 'queued', 'failed', 'cancelled'],
  waiting: ['auditing', 'merging', 'waiting', 'failed', 'cancelled'],
  auditing: ['merging', 'waiting', 'failed', 'cancelled'],
  merging: ['done'],
  done: ['queued'],
  failed: ['queued', 'waiting', 'cancelled'],
  cancelled: ['queued', 'waiting'],
};

/** The columns that change along with a phase. */
interface JobChanges {
  queue?: Queue;
  run_at?: number;
  attempts?: number;
  crashes?: number;
  isolated?: number;
  needs_tokens?: number;
  claimed_by?: string;
  started_at?: number;
  observer?: ObserverKind | null;
  failed_reason?: string | null;
  raw_reply?: string | null;
  candidates?: string | null;
}

/**
 * The only writer of a job's phase, in one statement. It answers false, and changes nothing, if the stored phase
 * is not the one in `job`: so a claim is won once, and the result of a stopped call is dropped.
 */
export function transition(core: Core, job: StoredJob, phase: Phase, changes: JobChanges = {}): boolean {
  if (!NEXT[job.phase].includes(phase)) throw new Error(`A job cannot go from ${job.phase} to ${phase}`);
  const columns = { phase, open: 0, needs_tokens: 0, run_at: core.clock.now(), ...changes };
  const assignments = Object.keys(columns).map((column) => `${column} = ?`);
  const { changes: moved } = core.db
    .sql(`UPDATE jobs SET ${assignments.join(', ')} WHERE id = ? AND phase = ?`)
    .run(...Object.values(columns), job.id, job.phase);
  if (moved === 0) return false;
  // While a model worked on it, it may have been filed under another project.
  if (phase === 'merging')
    job.projectId = core.db.value('SELECT project_id FROM jobs WHERE id = ?', job.id) ?? job.projectId;
  job.phase = phase;
  job.observer = changes.observer ?? job.observer;
  core.changed('activity');
  return true;
}

/** Where a job starts again. What was extracted is kept, so it is not paid for twice. */
export function restingPhase(job: StoredJob): Phase {
  return job.candidates === null ? 'queued' : 'waiting';
}

/** The message that stands for a job: its first. */
export function firstMessageOf(db: Db, jobId: number): number {
  return db.value<number>('SELECT min(id) FROM pending_messages WHERE job_id = ?', jobId) ?? 0;
}
