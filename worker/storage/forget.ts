import { rmSync } from 'node:fs';
import type { Parsed } from '../contract/requests.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { Finder } from '../finder/finder.ts';
import { keepConversationOut } from '../ingest/kept-out.ts';

/** Erases a memory, conversation or project from every file of the data folder, and marks it so that it stays out. */
export async function forget(core: Core, finder: Finder, target: Parsed<'forget'>): Promise<void> {
  const { db } = core;
  db.transaction(() => {
    if ('memoryId' in target) forgetMemory(db, target.memoryId);
    else if ('sessionId' in target) forgetConversation(core, target.sessionId);
    else forgetProject(core, target.projectId);
    // A failed audit's reply may quote any memory of its shortlist.
    db.sql(
      "UPDATE jobs SET raw_reply = NULL WHERE status IN ('pending', 'failed', 'cancelled') AND candidates IS NOT NULL AND raw_reply IS NOT NULL",
    ).run();
  });
  core.changed('activity', 'memories', 'receipts', 'usage');
  await finder.purge();
  // A backup is in an older format, which today's code cannot edit.
  rmSync(core.paths.backups, { recursive: true, force: true });
  db.rewriteFile();
}

/** Deletes memories and notes their uids, so that an import does not bring them back. */
export function eraseMemories(db: Db, clause: string, ...parameters: unknown[]): void {
  db.sql(`INSERT OR IGNORE INTO forgotten_keys SELECT uid FROM memories WHERE ${clause}`).run(...parameters);
  db.sql(`DELETE FROM memories WHERE ${clause}`).run(...parameters);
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
    db.sql(
      `UPDATE conversations SET title = '' WHERE session_id = (SELECT session_id FROM jobs WHERE id = @job)
       AND title IN (SELECT label FROM pending_messages WHERE job_id = @job AND kind = 'prompt')`,
    ).run({ job });
    db.sql('DELETE FROM payloads WHERE message_id IN (SELECT id FROM pending_messages WHERE job_id = ?)').run(job);
    db.sql("UPDATE pending_messages SET label = '' WHERE job_id = ?").run(job);
  }
}

function forgetConversation({ db, clock }: Core, sessionId: string): void {
  db.sql(
    'INSERT OR REPLACE INTO forgotten_conversations SELECT session_id, max(?, last_at) FROM conversations WHERE session_id = ?',
  ).run(clock.now(), sessionId);
  keepConversationOut(db, sessionId);
  eraseMemories(db, 'session_id = ?', sessionId);
  db.sql('DELETE FROM conversations WHERE session_id = ?').run(sessionId);
}

function forgetProject(core: Core, projectId: number): void {
  const { db } = core;
  for (const sessionId of db.values<string>('SELECT session_id FROM conversations WHERE project_id = ?', projectId))
    forgetConversation(core, sessionId);
  eraseMemories(db, 'project_id = ?', projectId);
  db.sql('DELETE FROM projects WHERE id = ?').run(projectId);
}
