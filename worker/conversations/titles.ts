// A conversation is titled by its first prompt, and by whatever its agent calls it.
import type { Db } from '../db/db.ts';

export interface AgentTitle {
  text: string;
  /** The user named it so, which outranks what a model calls it. */
  chosen: boolean;
  /** It describes the work up to this time. */
  at: number;
}

/** SQL for the title that people see. A notes file's is stored as its whole path, and shown from its project's top. */
export const SHOWN_TITLE = `coalesce(agent_title,
  iif(agent = 'notes' AND root <> '' AND instr(title, root) = 1, substr(title, length(root) + 2), title))`;

/** The first title that a conversation is given stays. */
export function titleIfUntitled(db: Db, sessionId: string, title: string): void {
  db.sql("UPDATE conversations SET title = ? WHERE session_id = ? AND title = ''").run(title, sessionId);
}

/** Takes the title away, or only this title. A word stands in its place, so that no import brings it back. */
export function clearTitle(db: Db, sessionId: string, title: string | null = null): void {
  db.sql("UPDATE conversations SET title = '(Forgotten)' WHERE session_id = ? AND title = coalesce(?, title)").run(
    sessionId,
    title,
  );
}

/** Of the agent's titles, the latest stays. Gives whether that is this one. */
export function setAgentTitle(db: Db, sessionId: string, { text, chosen, at }: AgentTitle): boolean {
  const update = db.sql(
    `UPDATE conversations SET agent_title = @text, agent_title_chosen = @chosen, agent_title_at = @at
     WHERE session_id = @sessionId AND takes_titles AND (agent_title_chosen, agent_title_at) <= (@chosen, @at)`,
  );
  return update.run({ sessionId, text, chosen: Number(chosen), at }).changes > 0;
}

export function clearAgentTitle(db: Db, sessionId: string): void {
  db.sql('UPDATE conversations SET agent_title = NULL WHERE session_id = ? AND agent_title IS NOT NULL').run(sessionId);
}

/** The conversation and time of a transcript line, if something was stored of it. */
export function placeOfLine(db: Db, lineId: string): { sessionId: string; at: number } | undefined {
  return db
    .sql<{ sessionId: string; at: number }>(
      `SELECT session_id AS sessionId, at FROM pending_messages WHERE line_id IN (@lineId, @lineId || ':end')`,
    )
    .get({ lineId });
}
