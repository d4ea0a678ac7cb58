import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

/** The intervals are stored, so that a later catch-up or import leaves out the same work. */
export function setCapturePaused(core: Core, paused: boolean): void {
  const { db, clock } = core;
  if (!paused) db.sql('UPDATE capture_pauses SET ended_at = ? WHERE ended_at IS NULL').run(clock.now());
  else if (!wasCapturePaused(db, clock.now()))
    db.sql('INSERT OR REPLACE INTO capture_pauses VALUES (?, NULL)').run(clock.now());
  core.changed('status');
}

export function wasCapturePaused(db: Db, at: number): boolean {
  return Boolean(
    db.value(
      'SELECT ended_at IS NULL OR ended_at > ? FROM capture_pauses WHERE started_at <= ? ORDER BY started_at DESC LIMIT 1',
      at,
      at,
    ),
  );
}

/** Intervals that overlap become one, because a lookup reads only the last that had started. */
export function addPastPause(core: Core, pause: { startedAt: number; endedAt: number }): void {
  const { db, clock } = core;
  // Another machine's clock must not pause capture here.
  const interval = { startedAt: pause.startedAt, endedAt: Math.min(pause.endedAt, clock.now()) };
  if (interval.endedAt <= interval.startedAt) return;
  const joined = db
    .sql<{ startedAt: number; endedAt: number | null }>(
      `DELETE FROM capture_pauses WHERE started_at <= @endedAt AND coalesce(ended_at, @startedAt) >= @startedAt
       RETURNING started_at AS startedAt, ended_at AS endedAt`,
    )
    .all(interval)
    .concat(interval);
  const end = Math.max(...joined.map(({ endedAt }) => endedAt ?? Infinity));
  db.sql('INSERT INTO capture_pauses VALUES (?, ?)').run(
    Math.min(...joined.map(({ startedAt }) => startedAt)),
    end === Infinity ? null : end,
  );
}
