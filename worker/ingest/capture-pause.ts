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
