import type { Db } from '../db/db.ts';
import type { Workplace } from '../projects/branches.ts';
import type { Move } from '../projects/projects.ts';

export interface StoredConversation {
  sessionId: string;
  agent: string;
  projectId: number;
  /** The project's path and name. */
  path: string | null;
  name: string;
  folder: string;
  root: string;
  /** It started outside any repository. Its project and root are those of its latest turn. */
  roams?: number;
}

/** SQL for the title that people see. A notes file's is stored as its whole path, and shown from its project's top. */
export const SHOWN_TITLE = `iif(agent = 'notes' AND root <> '' AND instr(title, root) = 1, substr(title, length(root) + 2), title)`;

export function findConversation(db: Db, sessionId: string): StoredConversation | undefined {
  return db
    .sql<StoredConversation>(
      `SELECT session_id AS sessionId, agent, project_id AS projectId, path, name, folder, root, roams
       FROM conversations JOIN projects ON projects.id = project_id WHERE session_id = ?`,
    )
    .get(sessionId);
}

export function insertConversation(
  db: Db,
  { sessionId, agent, projectId, folder, root, roams = 0 }: Omit<StoredConversation, 'path' | 'name'>,
  at: number,
): void {
  db.sql(
    `INSERT INTO conversations (session_id, agent, project_id, folder, root, roams, started_at, last_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  ).run(sessionId, agent, projectId, folder, root, roams, at, at);
}

export function moveConversation(db: Db, sessionId: string, { projectId, root }: Workplace): void {
  db.sql('UPDATE conversations SET project_id = ?, root = ? WHERE session_id = ?').run(projectId, root, sessionId);
}

export function moveConversations(db: Db, move: Move): void {
  db.sql('UPDATE conversations SET project_id = @into WHERE project_id = @from').run(move);
  db.sql('UPDATE turns SET filed_project = @into WHERE filed_project = @from').run(move);
}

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

/** Widens a conversation's span to take in this time, unless it is within `slack` of the end. */
export function extendSpan(db: Db, sessionId: string, at: number, slack = 0): void {
  db.sql(
    `UPDATE conversations SET last_at = max(last_at, @at), started_at = min(started_at, @at)
     WHERE session_id = @sessionId AND @at NOT BETWEEN started_at AND last_at + @slack`,
  ).run({ at, sessionId, slack });
}

/** Its turns, jobs, messages and receipts go with it. */
export function deleteConversation(db: Db, sessionId: string): void {
  db.sql('DELETE FROM conversations WHERE session_id = ?').run(sessionId);
}
