import type { Db } from '../db/db.ts';
import { previousTurn } from './turns.ts';

/** A prompt that a person typed, in a turn that still stands. */
export interface TypedPrompt {
  id: number;
  sessionId: string;
  turnId: number;
  at: number;
  text: string;
}

const TYPED = `
  SELECT prompt.id, turns.session_id AS sessionId, turn_id AS turnId, prompt.at, body AS text
  FROM turns CROSS JOIN pending_messages prompt ON turn_id = turns.id AND kind = 'prompt'
  CROSS JOIN payloads ON message_id = prompt.id WHERE NOT untyped AND NOT taken_back`;

/** Latest first. */
export function typedPrompts(db: Db, sessionId: string, limit: number, until = Number.MAX_SAFE_INTEGER): TypedPrompt[] {
  return db
    .sql<TypedPrompt>(
      `${TYPED} AND turns.session_id = ? AND started_at <= ? ORDER BY started_at DESC, turns.id DESC, prompt.id DESC LIMIT ?`,
    )
    .all(sessionId, until, limit);
}

/** What the agent said at the end of a conversation's turns, latest first. */
export function latestReplies(db: Db, sessionId: string, limit: number): string[] {
  return db.values<string>(
    `SELECT body FROM turns CROSS JOIN pending_messages reply ON turn_id = turns.id AND kind = 'turn_end'
     CROSS JOIN payloads ON message_id = reply.id WHERE turns.session_id = ? AND NOT taken_back
     ORDER BY started_at DESC, turns.id DESC LIMIT ?`,
    sessionId,
    limit,
  );
}

export function typedPromptById(db: Db, id: number): TypedPrompt | undefined {
  return db
    .sql<TypedPrompt>(
      `${TYPED} AND turns.id = (SELECT turn_id FROM pending_messages WHERE id = @id) AND prompt.id = @id`,
    )
    .get({ id });
}

/** What the user typed in the turns that came after this one, oldest first. It stops at a private turn, which later words may answer. */
export function promptsAfter(db: Db, turnId: number, limit: number): TypedPrompt[] {
  return db
    .sql<TypedPrompt>(
      `${TYPED} AND turns.session_id = (SELECT session_id FROM turns WHERE id = @turnId)
       AND (started_at, turns.id) > ((SELECT started_at FROM turns WHERE id = @turnId), @turnId)
       AND NOT EXISTS (
         SELECT 1 FROM turns own CROSS JOIN turns unseen USING (session_id) WHERE own.id = @turnId AND unseen.private
           AND (unseen.started_at, unseen.id) > (own.started_at, own.id) AND (unseen.started_at, unseen.id) < (turns.started_at, turns.id))
       ORDER BY started_at, turns.id, prompt.id LIMIT @limit`,
    )
    .all({ turnId, limit });
}

export function isPrivateTurnAfter(db: Db, turnId: number): boolean {
  const later = `SELECT 1 FROM turns CROSS JOIN turns later USING (session_id)
    WHERE turns.id = ? AND later.private AND (later.started_at, later.id) > (turns.started_at, turns.id)`;
  return db.value(later, turnId) !== undefined;
}

/** The prompt that opened the turn before this one. */
export function promptBefore(db: Db, turnId: number): TypedPrompt | undefined {
  return db
    .sql<TypedPrompt>(`${TYPED} AND turns.id = ? ORDER BY prompt.id LIMIT 1`)
    .get(previousTurn(db, turnId) ?? null);
}

/** Whether a turn has prompts, and no person typed any of them. */
export function isScripted(db: Db, turnId: number | undefined): boolean {
  return (
    db.value("SELECT min(untyped) FROM pending_messages WHERE turn_id = ? AND kind = 'prompt'", turnId ?? null) === 1
  );
}
