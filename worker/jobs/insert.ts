import type { JobKind, Phase } from '../contract/activity.ts';
import type { ObserverKind } from '../contract/settings.ts';
import type { Origin } from '../conversations/origin.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import { HOUR } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { isHistory } from './first-launch.ts';

/** The `live` queue runs ahead of `background`. `local` goes to the local observer, whichever observer is chosen. */
export type Queue = 'live' | 'background' | 'local';

/** What decides a job's queue, besides its age. */
export type JobOrigin = Pick<Origin, 'importId' | 'subagent' | 'copied'>;

interface NewJob {
  kind: JobKind;
  at: number;
  queue?: Queue;
  /** A batch that still takes messages. */
  open?: boolean;
  /** One by default. */
  messages?: number;
  calls?: number;
  size?: number;
  /** Now by default. */
  runAt?: number;
  phase?: Phase;
  failedReason?: string | null;
  /** The rest is given only for a job that is restored as it was. */
  id?: number | null;
  endedAt?: number;
  attempts?: number;
  observer?: ObserverKind | null;
  rawReply?: string | null;
}

export function insertJob(core: Core, turn: StoredTurn, { importId, copied }: JobOrigin, job: NewJob): number {
  const now = core.clock.now();
  return core.db.insert(
    `INSERT INTO jobs (id, kind, project_id, session_id, turn_id, import_id, queue, phase, open, messages, calls, size, run_at, at,
                       attempts, observer, failed_reason, raw_reply)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    job.id ?? null,
    job.kind,
    turn.projectId,
    turn.sessionId,
    turn.id,
    importId ?? null,
    job.queue ??
      (importId !== undefined || copied || isHistory(core, workedAt(core, turn, job))
        ? 'local'
        : now - job.at > HOUR
          ? 'background'
          : 'live'),
    job.phase ?? 'queued',
    Number(job.open ?? 0),
    job.messages ?? 1,
    job.calls ?? 0,
    job.size ?? 0,
    job.runAt ?? Math.min(job.endedAt ?? now, now),
    job.at,
    job.attempts ?? 0,
    job.observer ?? null,
    job.failedReason ?? null,
    job.rawReply ?? null,
  );
}

/** A turn that was left open ends when its conversation is resumed, which may be months after its work. */
function workedAt({ db }: Core, turn: StoredTurn, { kind, at }: NewJob): number {
  if (kind !== 'summarize') return at;
  return db.value<number | null>('SELECT max(at) FROM jobs WHERE turn_id = ?', turn.id) ?? at;
}

/** Its messages go with it, and their keys are free again. */
export function deleteJob(core: Core, id: number): void {
  core.db.sql('DELETE FROM jobs WHERE id = ?').run(id);
  core.changed('activity');
}
