import type { Db } from '../db/db.ts';
import type { Origin } from './origin.ts';

/** Whether the event was forgotten, or has a key that is marked in one of the ways below. */
export function isKeptOut(db: Db, { sessionId, line, promptId, agentId }: Origin, at: number): boolean {
  const marked = 'EXISTS (SELECT 1 FROM forgotten_keys WHERE key = ?)';
  return Boolean(
    db.value(
      `SELECT EXISTS (SELECT 1 FROM forgotten_conversations WHERE session_id = ? AND until >= ?)
           OR ${marked} OR ${marked} OR ${marked}`,
      sessionId,
      at,
      line?.id ?? null,
      `turn ${line?.turn ?? promptId}`,
      `agent ${agentId}`,
    ),
  );
}

export function keepLineOut(db: Db, { line }: Origin): void {
  if (line) mark(db, line.id);
}

/** A subagent of a private turn may run on in the background, and its hooks then name whichever turn is current. */
export function keepAgentOut(db: Db, agentId: unknown): void {
  if (typeof agentId === 'string' && agentId) mark(db, `agent ${agentId}`);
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

function mark(db: Db, key: string): void {
  db.sql('INSERT OR IGNORE INTO forgotten_keys VALUES (?)').run(key);
}
