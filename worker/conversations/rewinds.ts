import type { Db } from '../db/db.ts';

/**
 * Notes the line that a turn's prompt hangs on. If an earlier prompt hangs on it too, or it is a line of an earlier
 * turn than the last, the user has rewound, and the turns in between are taken back.
 */
export function hangTurnOn(db: Db, id: number, parent: string): void {
  const sessionId = db.value<string>(
    'UPDATE turns SET parent_line = ? WHERE id = ? AND parent_line IS NULL RETURNING session_id',
    parent,
    id,
  );
  if (sessionId === undefined) return;
  const sibling = db.value<number>(
    'SELECT id FROM turns WHERE session_id = ? AND parent_line = ? AND id <> ? ORDER BY started_at, id LIMIT 1',
    sessionId,
    parent,
    id,
  );
  const answered = db.value<number>(
    "SELECT turn_id FROM pending_messages WHERE line_id = ? AND +session_id = ? AND +kind = 'turn_end'",
    `${parent}:end`,
    sessionId,
  );
  const from = answered ?? sibling;
  if (from === undefined) return;
  db.sql(
    `UPDATE turns SET taken_back = @id WHERE session_id = @sessionId AND id IS NOT @answered
       AND (started_at, id) >= (SELECT started_at, id FROM turns WHERE id = @from)
       AND (started_at, id) < (SELECT started_at, id FROM turns WHERE id = @id)`,
  ).run({ sessionId, id, from, answered: answered ?? null });
}

/** Takes back a turn and those before it, `count` in all, for an agent that says how many it undid. Doing it again changes nothing. */
export function takeBack(db: Db, turnId: number, count = 1): void {
  db.sql(
    `UPDATE turns SET taken_back = @turnId WHERE id IN (
       SELECT earlier.id FROM turns CROSS JOIN turns earlier USING (session_id)
       WHERE turns.id = @turnId AND (earlier.started_at, earlier.id) <= (turns.started_at, turns.id) AND earlier.taken_back IN (0, @turnId)
       ORDER BY earlier.started_at DESC, earlier.id DESC LIMIT @count)`,
  ).run({ turnId, count });
}

/** Takes back two turns of a conversation and all between them, for an agent that says where it went back to. */
export function takeBackBetween(db: Db, first: number, last: number): void {
  db.sql(
    `UPDATE turns SET taken_back = @last WHERE session_id = (SELECT session_id FROM turns WHERE id = @last) AND NOT taken_back
       AND (started_at, id) >= (SELECT started_at, id FROM turns WHERE id = @first)
       AND (started_at, id) <= (SELECT started_at, id FROM turns WHERE id = @last)`,
  ).run({ first, last });
}

export function turnHungOn(db: Db, sessionId: string, parent: string): number | undefined {
  return db.value<number>('SELECT id FROM turns WHERE session_id = ? AND parent_line = ?', sessionId, parent);
}
