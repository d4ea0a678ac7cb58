import type { Db } from '../db/db.ts';
import type { Workplace } from '../projects/branches.ts';
import type { PartOfMove } from '../projects/projects.ts';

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

/** Moves some conversations, or turns that are filed apart from theirs. False if none was left. */
export function moveSomeConversations(db: Db, move: PartOfMove): boolean {
  return [
    'UPDATE conversations SET project_id = @into WHERE project_id = @from LIMIT @most',
    'UPDATE turns SET filed_project = @into WHERE filed_project = @from LIMIT @most',
  ].some((update) => db.sql(update).run(move).changes > 0);
}

/** Widens a conversation's span to take in these times, unless they are within `slack` of the end. */
export function extendSpan(db: Db, sessionId: string, times: number[], slack = 0): void {
  db.sql(
    `UPDATE conversations SET last_at = max(last_at, @last), started_at = min(started_at, @first)
     WHERE session_id = @sessionId AND (@first < started_at OR @last > last_at + @slack)`,
  ).run({ first: Math.min(...times), last: Math.max(...times), sessionId, slack });
}

/** Its turns, jobs, messages and receipts go with it. */
export function deleteConversation(db: Db, sessionId: string): void {
  db.sql('DELETE FROM conversations WHERE session_id = ?').run(sessionId);
}
