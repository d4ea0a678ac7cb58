import type { Agent } from '../contract/activity.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { ensureProject, locate } from '../projects/projects.ts';
import { isKeptOut } from './kept-out.ts';
import type { Origin } from './origin.ts';

export interface StoredConversation {
  sessionId: string;
  agent: Agent;
  projectId: number;
  /** The project's path and name. */
  path: string | null;
  name: string;
  folder: string;
  root: string;
}

export function findConversation(db: Db, sessionId: string): StoredConversation | undefined {
  return db
    .sql<StoredConversation>(
      `SELECT session_id AS sessionId, agent, project_id AS projectId, path, name, folder, root
       FROM conversations JOIN projects ON projects.id = project_id WHERE session_id = ?`,
    )
    .get(sessionId);
}

export function insertConversation(
  db: Db,
  { sessionId, agent, projectId, folder, root }: Omit<StoredConversation, 'path' | 'name'>,
  at: number,
): void {
  db.sql(
    `INSERT INTO conversations (session_id, agent, project_id, folder, root, started_at, last_at)
     VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  ).run(sessionId, agent, projectId, folder, root, at, at);
}

/** The conversation of an event, stored on first sight, unless the user keeps it out. */
export function admit(core: Core, origin: Origin, at: number): StoredConversation | 'excluded' | 'forgotten' {
  const { db } = core;
  const { sessionId, agent = 'claude', cwd, startFolder: folder = cwd } = origin;
  if (isKeptOut(db, origin, at)) return 'forgotten';

  const known = findConversation(db, sessionId);
  if (known) return isExcluded(core, known, known.folder, cwd) ? 'excluded' : known;

  const place = locate(folder);
  if (isExcluded(core, place, folder, cwd)) return 'excluded';
  const conversation = { ...place, sessionId, agent, folder, projectId: ensureProject(db, place) };
  insertConversation(db, conversation, at);
  return conversation;
}
