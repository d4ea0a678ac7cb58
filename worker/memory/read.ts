import type { Memory, MemoryBrief, SummarySections } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Db } from '../db/db.ts';

const BRIEF_COLUMNS = `memories.id, kind, type, title, 
  substr(narrative, 1, 200) || iif(length(narrative) > 200, '…', '') AS preview, memories.project_id AS projectId,
  (SELECT name FROM projects WHERE id = memories.project_id) AS project, session_id AS sessionId, at, pinned, current`;

/** The memories that are not deleted and fit a clause, such as `session_id = ? ORDER BY at`. */
export function briefsWhere(db: Db, clause: string, ...parameters: unknown[]): MemoryBrief[] {
  return anyBriefsWhere(db, `deleted_at IS NULL AND ${clause}`, ...parameters);
}

/** Deleted ones too. */
export function anyBriefsWhere(db: Db, clause: string, ...parameters: unknown[]): MemoryBrief[] {
  return db
    .sql<MemoryBrief>(`SELECT ${BRIEF_COLUMNS} FROM memories WHERE ${clause}`)
    .all(...parameters)
    .map(withFlags);
}

/** Undefined if it does not exist or was deleted. */
export function getMemory(db: Db, id: number): Memory | undefined {
  const row = db
    .sql<Omit<Memory, 'facts' | 'sections'> & { facts: string; sections: string | null }>(
      `SELECT ${BRIEF_COLUMNS}, narrative, facts, sections, author, edited, quote, everywhere, branch, superseded_by AS supersededBy,
         shared ->> 'by' AS sharedBy, withdrawn IS NOT NULL AS withdrawn
       FROM memories WHERE id = ? AND deleted_at IS NULL`,
    )
    .get(id);
  return (
    row && {
      ...withFlags(row),
      edited: Boolean(row.edited),
      everywhere: Boolean(row.everywhere),
      withdrawn: Boolean(row.withdrawn),
      facts: JSON.parse(row.facts) as string[],
      sections: JSON.parse(row.sections ?? 'null') as SummarySections | null,
      files: db.values<string>('SELECT path FROM memory_files WHERE memory_id = ?', id),
      concepts: db.values<string>('SELECT concept FROM memory_concepts WHERE memory_id = ?', id),
    }
  );
}

/** SQLite gives numbers for booleans. */
function withFlags<Row extends MemoryBrief>(row: Row): Row {
  return { ...row, pinned: Boolean(row.pinned), current: Boolean(row.current) };
}

/** The conversations and notes that a memory came from, latest first. */
export function sourcesOf(db: Db, memoryId: number): { sessionId: string; title: string }[] {
  return db
    .sql<{ sessionId: string; title: string }>(
      `SELECT session_id AS sessionId, ${SHOWN_TITLE} AS title FROM conversations WHERE session_id IN (
         SELECT session_id FROM memory_sources JOIN jobs ON id = job_id WHERE memory_id = @memoryId
         UNION SELECT session_id FROM memories WHERE id = @memoryId
       ) ORDER BY last_at DESC LIMIT 50`,
    )
    .all({ memoryId });
}

/** The memories that rest on this job and on no other. */
export function memoriesOnlyFrom(db: Db, jobId: number): number[] {
  return db.values<number>(
    `SELECT memory_id FROM memory_sources own WHERE job_id = ?
     AND NOT EXISTS (SELECT 1 FROM memory_sources WHERE memory_id = own.memory_id AND job_id <> own.job_id)`,
    jobId,
  );
}

export function requireMemory(db: Db, id: number): Memory {
  const memory = getMemory(db, id);
  if (!memory) throw new Refusal(`There is no memory ${id}.`);
  return memory;
}

/** The memory itself if it is current, or else the one that replaced it in the end. */
export function currentInLine(db: Db, id: number): number | undefined {
  return db.value<number>(
    `WITH RECURSIVE line (id) AS (SELECT ? UNION SELECT superseded_by FROM memories JOIN line USING (id))
     SELECT id FROM line CROSS JOIN memories USING (id) WHERE current`,
    id,
  );
}

/** The condition of the index `memories_lasting`, which SQLite uses only if a query repeats it. */
export const LASTING =
  "kind = 'observation' AND (edited OR author IN ('user', 'agent') OR author <> 'local' AND type IN ('decision', 'gotcha'))";
