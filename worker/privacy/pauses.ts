import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

// A pause is a stored interval, so that a later catch-up or import leaves out the same work.
// Pause capture holds for every agent. Disconnect is a pause of one.

const EVERY_AGENT = '';

interface Pause {
  startedAt: number;
  endedAt: number;
  agent?: string;
}

export function setCapturePaused(core: Core, paused: boolean, agent = EVERY_AGENT): void {
  const { db } = core;
  const now = core.clock.now();
  db.transaction(() => {
    if (paused === isCapturePaused(db, agent)) return;
    if (paused) return void db.sql('INSERT OR REPLACE INTO capture_pauses VALUES (?, ?, NULL, ?)').run(agent, now, now);
    const startedAt = db.value<number>(
      'DELETE FROM capture_pauses WHERE agent = ? AND ended_at IS NULL RETURNING started_at',
      agent,
    );
    addPastPause(core, { agent, startedAt: startedAt ?? now, endedAt: now });
  });
  core.changed('status');
}

export function isCapturePaused(db: Db, agent = EVERY_AGENT): boolean {
  return Boolean(db.value('SELECT 1 FROM capture_pauses WHERE agent = ? AND ended_at IS NULL', agent));
}

/** While the clock is behind the start of a running pause, no time can be shown to lie outside it. */
export function wasCapturePaused({ db, clock }: Core, at: number, agent = EVERY_AGENT): boolean {
  return Boolean(
    db.value(
      `SELECT EXISTS (
         SELECT 1 FROM capture_pauses
         WHERE agent = @agent AND ended_at IS NULL AND (started_at <= @at OR clock_at_start > @now)
       ) OR (
         SELECT ended_at > @at FROM capture_pauses WHERE agent = @agent AND started_at <= @at ORDER BY started_at DESC LIMIT 1
       )`,
      { agent, at, now: clock.now() },
    ),
  );
}

/** For any agent. */
export function didPauseBegin(db: Db, after: number, until: number): boolean {
  return Boolean(db.value('SELECT 1 FROM capture_pauses WHERE started_at > ? AND started_at <= ?', after, until));
}

/** Stretches running pauses back to work that was done after the clock was set back. */
export function extendPausesTo({ db, clock }: Core, at: number): void {
  db.sql(
    `UPDATE OR REPLACE capture_pauses SET started_at = @at
     WHERE ended_at IS NULL AND started_at > @at AND clock_at_start > @now`,
  ).run({ at, now: clock.now() });
}

/** Intervals that overlap become one, because a lookup reads only the last that had started. */
export function addPastPause({ db, clock }: Core, { agent = EVERY_AGENT, startedAt, endedAt }: Pause): void {
  // Another machine's clock must not pause capture here.
  const interval = { agent, startedAt, endedAt: Math.min(endedAt, clock.now()) };
  if (interval.endedAt <= interval.startedAt) return;
  const joined = db
    .sql<Pause>(
      `DELETE FROM capture_pauses WHERE agent = @agent AND started_at <= @endedAt AND ended_at >= @startedAt
       RETURNING started_at AS startedAt, ended_at AS endedAt`,
    )
    .all(interval)
    .concat(interval);
  db.sql('INSERT OR IGNORE INTO capture_pauses VALUES (?, ?, ?, NULL)').run(
    agent,
    Math.min(...joined.map((pause) => pause.startedAt)),
    Math.max(...joined.map((pause) => pause.endedAt)),
  );
}
