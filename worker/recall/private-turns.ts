import { Core } from '../core/core.ts';
import { Db } from '../db/db.ts';

// An agent that is stored from its history has its hook say that a turn is private well before that history does.

export function notePrivateTurn({ db, clock }: Core, { sessionId, root }: { sessionId: string; root: string }): void {
  db.sql('INSERT OR REPLACE INTO private_turns VALUES (?, ?, ?)').run(sessionId, root, clock.now());
}

export function endPrivateTurn(db: Db, sessionId: string): void {
  db.sql('DELETE FROM private_turns WHERE session_id = ?').run(sessionId);
}

/** The working trees in which a private turn has begun since then, and has not ended. */
export function privateRoots(db: Db, since: number): string[] {
  return db.values<string>('SELECT root FROM private_turns WHERE at > ?', since);
}
