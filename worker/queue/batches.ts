import type { JobKind } from '../contract/activity.ts';
import { HOUR, MINUTE, SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';

/** `live` runs ahead of `background`. `local` goes to the local observer, whichever observer is chosen. */
export type Lane = 'live' | 'background' | 'local';

interface Turn {
  id: number;
  sessionId: string;
  projectId: number;
  ended: number;
}

interface Source {
  importId?: number;
  subagent?: boolean;
  copied?: boolean;
}

/** A batch is sealed at this many calls or characters. The local observer has no context window to fit. */
const FULL = { model: { calls: 50, size: 120_000 }, local: { calls: 400, size: 2_000_000 } };

/** How long a batch waits for more. A prompt alone waits longest, since the agent may be thinking. */
const QUIET = { straggler: SECOND, working: 45 * SECOND, thinking: 5 * MINUTE };

interface NewJob {
  kind: JobKind;
  at: number;
  lane?: Lane;
  failedReason?: string;
}

/** A sealed job for one message. */
export function insertJob(core: Core, turn: Turn, source: Source, job: NewJob): number {
  return insert(core, turn, source, job, { open: 0, messages: 1 });
}

/** Counts one more message into the turn's open batch, and returns that job. */
export function joinBatch(
  core: Core,
  turn: Turn,
  source: Source,
  message: { at: number; size: number; isCall: boolean },
): number {
  const { db } = core;
  const { at, size, isCall } = message;
  const batch = db
    .sql<{ id: number; calls: number; size: number; runAt: number }>(
      'SELECT id, calls, size, run_at AS runAt FROM jobs WHERE open AND session_id = ? AND turn_id = ?',
    )
    .get(turn.sessionId, turn.id) ?? {
    id: insert(core, turn, source, { kind: 'extract', at }, { open: 1, messages: 0 }),
    calls: 0,
    size: 0,
    runAt: 0,
  };
  const calls = batch.calls + Number(isCall);
  db.sql('UPDATE jobs SET messages = messages + 1, calls = ?, size = size + ?, at = max(at, ?) WHERE id = ?').run(
    calls,
    size,
    at,
    batch.id,
  );

  const limit = source.importId === undefined ? FULL.model : FULL.local;
  const open = calls < limit.calls && batch.size + size < limit.size;
  const quiet =
    !source.subagent && isStraggler(core, turn, at) ? QUIET.straggler : calls > 0 ? QUIET.working : QUIET.thinking;
  const runAt = core.clock.now() + (open ? quiet : 0);
  // These columns are indexed, so a burst of calls does not move them for each one.
  if (!open || Math.abs(runAt - batch.runAt) > quiet / 20) {
    db.sql('UPDATE jobs SET open = ?, run_at = ? WHERE id = ?').run(Number(open), runAt, batch.id);
  }
  return batch.id;
}

/** A call's hook can be overtaken by the Stop that follows it. Much later, the turn has simply been taken up again. */
function isStraggler({ db }: Core, turn: Turn, at: number): boolean {
  if (!turn.ended) return false;
  const endedAt = db.value<number>("SELECT max(at) FROM jobs WHERE turn_id = ? AND kind = 'summarize'", turn.id) ?? 0;
  return at - endedAt < 10 * SECOND;
}

/** Lets a conversation's open batches, or one turn's, run now. */
export function sealBatches(core: Core, sessionId: string, turnId?: number): void {
  const { changes } = core.db
    .sql('UPDATE jobs SET open = 0, run_at = ? WHERE open AND session_id = ? AND turn_id = coalesce(?, turn_id)')
    .run(core.clock.now(), sessionId, turnId ?? null);
  if (changes > 0) core.changed('activity');
}

function insert(
  core: Core,
  turn: Turn,
  { importId, copied }: Source,
  job: NewJob,
  { open, messages }: { open: number; messages: number },
): number {
  const now = core.clock.now();
  const lane = job.lane ?? (importId !== undefined || copied ? 'local' : now - job.at > HOUR ? 'background' : 'live');
  return core.db.insert(
    `INSERT INTO jobs (kind, project_id, session_id, turn_id, import_id, lane, phase, failed_reason, open, messages, run_at, at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    job.kind,
    turn.projectId,
    turn.sessionId,
    turn.id,
    importId ?? null,
    lane,
    job.failedReason ? 'failed' : 'queued',
    job.failedReason ?? null,
    open,
    messages,
    now,
    job.at,
  );
}

/** No job waits longer than the longest quiet spell. One that seems to was queued while the clock was ahead. */
export function hastenOverlongWaits({ db, clock }: Core): void {
  const times = { now: clock.now(), latest: clock.now() + QUIET.thinking };
  const overlong = "phase IN ('queued', 'waiting') AND run_at > @latest";
  if (db.value(`SELECT 1 FROM jobs WHERE ${overlong}`, times))
    db.sql(`UPDATE jobs SET run_at = @now WHERE ${overlong}`).run(times);
}
