import { mayRepeat } from '../conversations/call-keys.ts';
import type { Db } from '../db/db.ts';
import type { Origin } from '../conversations/origin.ts';

// A mark is a key without text. It keeps something out from now on, by every route, and erases nothing.

export function addMark(db: Db, key: string): void {
  db.sql('INSERT OR IGNORE INTO forgotten_keys VALUES (?)').run(key);
}

export function isMarked(db: Db, key: string): boolean {
  return Boolean(db.value('SELECT 1 FROM forgotten_keys WHERE key = ?', key));
}

/** The keys by which an event may have been marked. */
export function keysOf({ sessionId, line, promptId, agentId }: Origin): (string | undefined)[] {
  const turn = line?.turn ?? promptId;
  return [line?.id, turn && `turn ${turn}`, agentId && `agent ${agentId}`, `session ${sessionId}`];
}

/** Keeps out a whole conversation, whatever it goes on to hold. */
export function keepSessionOut(db: Db, sessionId: string): void {
  addMark(db, `session ${sessionId}`);
}

/** A transcript gives a call's result apart from its input, which alone says what the call touched. */
export function keyOfCall({ sessionId, promptId, line }: Origin, toolUseId: string): string {
  return `call ${promptId || (mayRepeat(toolUseId) && line?.turn) || sessionId} ${toolUseId}`;
}

export function keepLineOut(db: Db, { line }: Origin): void {
  if (line) addMark(db, line.id);
}

/** Keeps out the rest of an event's turn, its subagents, and every fork's copy of them. */
export function keepTurnOut(db: Db, { line, promptId, agentId }: Origin): void {
  const opener = line && (line.turn ?? line.id);
  for (const key of [line && !line.turn && line.id, opener && `turn ${opener}`, promptId && `turn ${promptId}`])
    if (key) addMark(db, key);
  keepAgentOut(db, agentId);
}

/** A subagent of a private turn may run on in the background, and its hooks then name whichever turn is current. */
export function keepAgentOut(db: Db, agentId: string | undefined): void {
  if (agentId) addMark(db, `agent ${agentId}`);
}

/** Marks what must stay out once a conversation's rows are gone: its lines, and any private turn that still runs. */
export function keepConversationOut(db: Db, sessionId: string): void {
  db.sql(
    `INSERT OR IGNORE INTO forgotten_keys
     SELECT line_id FROM pending_messages WHERE session_id = @sessionId AND line_id IS NOT NULL
     UNION ALL SELECT 'turn ' || prompt_id FROM turns WHERE session_id = @sessionId AND private AND prompt_id IS NOT NULL
     UNION ALL SELECT 'turn ' || line_id FROM turns WHERE session_id = @sessionId AND private AND line_id IS NOT NULL`,
  ).run({ sessionId });
}

export function markForgottenUntil(db: Db, sessionId: string, until: number): void {
  db.sql(
    'INSERT INTO forgotten_conversations VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)',
  ).run(sessionId, until);
}

/** The time up to which a conversation was forgotten; -1 if it never was. */
export function forgottenUntil(db: Db, sessionId: string): number {
  return db.value<number>('SELECT until FROM forgotten_conversations WHERE session_id = ?', sessionId) ?? -1;
}
