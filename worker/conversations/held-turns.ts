// A turn is held out when Cairn cannot tell whether it was switched off for it. It counts as private until the user decides.
import type { HeldConversation } from '../contract/activity.ts';
import type { Db } from '../db/db.ts';
import { SHOWN_TITLE } from './titles.ts';

export function holdTurn(db: Db, turnId: number): void {
  db.sql("UPDATE turns SET private = 1, why_private = 'switched-off', held = 'undecided' WHERE id = ?").run(turnId);
}

/** The turns stay private until their prompts are read again, since only those show which the user typed as private. */
export function wantHeldTurns(db: Db, sessionId: string): void {
  db.sql("UPDATE turns SET held = 'wanted' WHERE session_id = ? AND held IS NOT NULL").run(sessionId);
}

/** Makes a wanted turn an ordinary one, if this is the line that opened it. A fork's copy of that line may bear another time. */
export function releaseIfWanted(db: Db, sessionId: string, lineId: string): void {
  db.sql(
    `UPDATE turns SET private = 0, why_private = NULL, held = NULL
     WHERE line_id = ? AND session_id = ? AND held = 'wanted'`,
  ).run(lineId, sessionId);
}

export function heldTurnsOf(db: Db, sessionId: string): number[] {
  return db.values('SELECT id FROM turns WHERE session_id = ? AND held IS NOT NULL', sessionId);
}

export function countHeldTurns(db: Db): number {
  return db.value<number>('SELECT count(*) FROM turns WHERE held IS NOT NULL') ?? 0;
}

/** Latest first. */
export function heldConversations(db: Db): HeldConversation[] {
  return db
    .sql<HeldConversation>(
      `SELECT session_id AS sessionId, turns, firstAt, lastAt, iif(title = '', NULL, ${SHOWN_TITLE}) AS title,
              (SELECT name FROM projects WHERE id = project_id) AS project
       FROM (SELECT session_id, count(*) AS turns, min(started_at) AS firstAt, max(started_at) AS lastAt
             FROM turns WHERE held IS NOT NULL GROUP BY session_id)
       CROSS JOIN conversations USING (session_id) ORDER BY lastAt DESC`,
    )
    .all();
}
