import type { Db } from '../db/db.ts';
import type { RecordOf } from './records.ts';
import type { Restoring } from './restoring.ts';

// A mark keeps things out from now on. It erases nothing that this store already has.

export function restoreForgotten({ core }: Restoring, { key }: RecordOf<'forgotten'>): void {
  core.db.sql('INSERT OR IGNORE INTO forgotten_keys VALUES (?)').run(key);
}

export function restoreForgottenConversation(
  { core }: Restoring,
  { sessionId, until }: RecordOf<'forgottenConversation'>,
): void {
  core.db
    .sql(
      'INSERT INTO forgotten_conversations VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)',
    )
    .run(sessionId, until);
}

/** Intervals that overlap become one, because a lookup reads only the last that had started. */
export function restorePause({ core }: Restoring, pause: RecordOf<'pause'>): void {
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

/** Whether this transcript line or memory uid was forgotten. */
export function isForgottenKey(db: Db, key: string | null): boolean {
  return Boolean(db.value('SELECT 1 FROM forgotten_keys WHERE key = ?', key));
}

/** The time up to which a conversation was forgotten; -1 if it never was. */
export function forgottenUntil(db: Db, sessionId: string | null): number {
  return db.value<number>('SELECT until FROM forgotten_conversations WHERE session_id = ?', sessionId) ?? -1;
}
