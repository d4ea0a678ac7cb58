import type { StoredTurn } from '../conversations/turns.ts';
import { MINUTE, SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { insertJob, type JobOrigin } from './insert.ts';

/** A batch is sealed at this many calls or characters. The local observer has no context window to fit. */
const FULL = { model: { calls: 50, size: 120_000 }, local: { calls: 400, size: 2_000_000 } };

/** How long a batch waits for more. A prompt alone waits longest, since the agent may be thinking. */
const QUIET = { straggler: SECOND, working: 45 * SECOND, thinking: 5 * MINUTE };

export interface Joining {
  at: number;
  size: number;
  isCall: boolean;
}

interface Batch {
  id: number;
  calls: number;
  size: number;
  runAt: number;
}

/** Counts one more message into the turn's open batch, and returns that job. */
export function joinBatch(core: Core, turn: StoredTurn, source: JobOrigin, message: Joining): number {
  return joinBatches(core, turn, source, [message])[0] ?? 0;
}

/** The same for several messages, which may fill a batch and begin another. Returns the job of each. */
export function joinBatches(core: Core, turn: StoredTurn, source: JobOrigin, messages: Joining[]): number[] {
  const { db } = core;
  const limit = source.importId === undefined ? FULL.model : FULL.local;
  const jobIds: number[] = [];
  for (let first; (first = messages[jobIds.length]);) {
    const batch = db
      .sql<Batch>('SELECT id, calls, size, run_at AS runAt FROM jobs WHERE open AND session_id = ? AND turn_id = ?')
      .get(turn.sessionId, turn.id);
    let { calls, size } = batch ?? { calls: 0, size: 0 };
    let [at, open, joined] = [first.at, true, 0];
    for (let next; open && (next = messages[jobIds.length + joined]); joined++) {
      calls += Number(next.isCall);
      size += next.size;
      at = Math.max(at, next.at);
      open = calls < limit.calls && size < limit.size;
    }
    const quiet =
      !source.subagent && isStraggler(core, turn, at) ? QUIET.straggler : calls > 0 ? QUIET.working : QUIET.thinking;
    const runAt = core.clock.now() + (open ? quiet : 0);
    const id =
      batch?.id ?? insertJob(core, turn, source, { kind: 'extract', at, open, messages: joined, calls, size, runAt });
    for (let count = 0; count < joined; count++) jobIds.push(id);
    if (!batch) continue;

    db.sql('UPDATE jobs SET messages = messages + ?, calls = ?, size = ?, at = max(at, ?) WHERE id = ?').run(
      joined,
      calls,
      size,
      at,
      id,
    );
    // These columns are indexed, so a burst of calls does not move them for each one.
    if (!open || Math.abs(runAt - batch.runAt) > quiet / 20)
      db.sql('UPDATE jobs SET open = ?, run_at = ? WHERE id = ?').run(Number(open), runAt, id);
  }
  return jobIds;
}

/** A call's hook can be overtaken by the end of its turn. Much later, the turn has simply been taken up again. */
function isStraggler({ db }: Core, turn: StoredTurn, at: number): boolean {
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

/** No job waits longer than the longest quiet spell. One that seems to was queued while the clock was ahead. */
export function hastenOverlongWaits({ db, clock }: Core): void {
  const times = { now: clock.now(), latest: clock.now() + QUIET.thinking };
  const overlong = "phase IN ('queued', 'waiting') AND run_at > @latest";
  if (db.value(`SELECT 1 FROM jobs WHERE ${overlong}`, times))
    db.sql(`UPDATE jobs SET run_at = @now WHERE ${overlong}`).run(times);
}
