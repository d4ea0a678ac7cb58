import { rmSync } from 'node:fs';
import type { Parsed } from '../contract/requests.ts';
import { clearTitleFrom, deleteConversation } from '../conversations/conversations.ts';
import { eraseTextOfJob } from '../conversations/messages.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { eraseAuditReplies } from '../jobs/failures.ts';
import { deleteMemories } from '../memory/store.ts';
import { addMark, keepConversationOut, markForgottenUntil } from '../privacy/marks.ts';
import { deleteProject } from '../projects/projects.ts';
import type { Search } from '../search/search.ts';

/** Erases a memory, conversation or project from every file of the data folder, and marks it so that it stays out. */
export async function forget(core: Core, search: Search, target: Parsed<'forget'>): Promise<void> {
  const { db } = core;
  db.transaction(() => {
    if ('memoryId' in target) forgetMemory(db, target.memoryId);
    else if ('sessionId' in target) forgetConversation(core, target.sessionId);
    else forgetProject(core, target.projectId);
    eraseAuditReplies(db);
  });
  core.changed('activity', 'memories', 'receipts', 'usage');
  await search.purge();
  // A backup is in an older format, which today's code cannot edit.
  rmSync(core.paths.backups, { recursive: true, force: true });
  db.rewriteFile();
}

/** Deletes memories and marks their uids, so that an import does not bring them back. */
export function eraseMemories(db: Db, clause: string, ...parameters: unknown[]): void {
  const memories = db
    .sql<{ id: number; uid: string }>(`SELECT id, uid FROM memories WHERE ${clause}`)
    .all(...parameters);
  for (const { uid } of memories) addMark(db, uid);
  deleteMemories(
    db,
    memories.map(({ id }) => id),
  );
}

/** The messages of its turns go with it, but for those that gave another memory. The keys stay, so a replay brings nothing back. */
function forgetMemory(db: Db, id: number): void {
  const jobs = db.values<number>(
    `SELECT id FROM jobs WHERE +phase = 'done'
     AND turn_id IN (SELECT turn_id FROM memory_sources JOIN jobs ON id = job_id WHERE memory_id = ?)`,
    id,
  );
  eraseMemories(db, 'id = ?', id);
  for (const job of jobs.filter((jobId) => !db.value('SELECT 1 FROM memory_sources WHERE job_id = ?', jobId))) {
    clearTitleFrom(db, job);
    eraseTextOfJob(db, job);
  }
}

function forgetConversation({ db, clock }: Core, sessionId: string): void {
  const lastAt = db.value<number>('SELECT last_at FROM conversations WHERE session_id = ?', sessionId);
  if (lastAt !== undefined) markForgottenUntil(db, sessionId, Math.max(clock.now(), lastAt));
  keepConversationOut(db, sessionId);
  eraseMemories(db, 'session_id = ?', sessionId);
  deleteConversation(db, sessionId);
}

function forgetProject(core: Core, projectId: number): void {
  const { db } = core;
  for (const sessionId of db.values<string>('SELECT session_id FROM conversations WHERE project_id = ?', projectId))
    forgetConversation(core, sessionId);
  eraseMemories(db, 'project_id = ?', projectId);
  deleteProject(db, projectId);
}
