import { randomUUID } from 'node:crypto';
import type {
  Memory,
  MemoryAuthor,
  MemoryBrief,
  MemoryDraft,
  MemoryKind,
  MemoryType,
  SummarySections,
} from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { keyOf } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import { fileState } from './file-state.ts';

export interface MemoryContent extends Omit<MemoryDraft, 'type'> {
  /** Null for a summary. */
  type: MemoryType | null;
  sections?: SummarySections | null;
}

export interface NewMemory extends MemoryContent {
  /** Made up unless given. */
  uid?: string;
  kind: MemoryKind;
  author: MemoryAuthor;
  projectId: number;
  sessionId: string | null;
  /** The working tree that its files are in. */
  root: string;
  branch: string | null;
  at: number;
}

/** Equal for two memories that say the same but for case and spacing. */
export function fingerprintOf({ title, narrative, facts }: MemoryContent): string {
  return keyOf([title, narrative, ...facts].join(' ').toLowerCase().replace(/\s+/g, ' '));
}

/** Stores text that is already clean. */
export function insertMemory(core: Core, memory: NewMemory): number {
  const { uid = `${core.clock.now().toString(36)}-${randomUUID().slice(-12)}`, sections } = memory;
  const id = core.db.insert(
    `INSERT INTO memories (uid, project_id, session_id, kind, type, author, fingerprint, branch, at, title, narrative, facts, sections)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    uid,
    memory.projectId,
    memory.sessionId,
    memory.kind,
    memory.type,
    memory.author,
    fingerprintOf(memory),
    memory.branch,
    memory.at,
    memory.title,
    memory.narrative,
    JSON.stringify(memory.facts),
    sections ? JSON.stringify(sections) : null,
  );
  linkMemory(core, id, memory);
  return id;
}

/** Adds files and concepts to a memory, and records the state of those files as of `at`. */
export function linkMemory(
  core: Core,
  id: number,
  links: Pick<NewMemory, 'projectId' | 'root' | 'at' | 'files' | 'concepts'>,
): void {
  const { db } = core;
  const { projectId, root, at } = links;
  for (const path of new Set(links.files.map((file) => projectPath(root, file.trim())))) {
    if (path)
      db.sql('INSERT OR REPLACE INTO memory_files VALUES (?, ?, ?, ?)').run(
        id,
        projectId,
        path,
        fileState(root, path, at),
      );
  }
  for (const concept of links.concepts.map((name) => name.trim().toLowerCase())) {
    if (concept) db.sql('INSERT OR IGNORE INTO memory_concepts VALUES (?, ?, ?)').run(id, projectId, concept);
  }
  core.changed('memories');
}

export function addSource(db: Db, memoryId: number, jobId: number): void {
  db.sql('INSERT OR IGNORE INTO memory_sources (memory_id, job_id) VALUES (?, ?)').run(memoryId, jobId);
}

/** The conversations and notes that a memory came from, latest first. */
export function sourcesOf(db: Db, memoryId: number): { sessionId: string; title: string }[] {
  return db
    .sql<{ sessionId: string; title: string }>(
      `SELECT session_id AS sessionId, title FROM conversations WHERE session_id IN (
         SELECT session_id FROM memory_sources JOIN jobs ON id = job_id WHERE memory_id = @memoryId
         UNION SELECT session_id FROM memories WHERE id = @memoryId
       ) ORDER BY last_at DESC LIMIT 50`,
    )
    .all({ memoryId });
}

/** Keeps a memory as history only. What the user wrote, edited or pinned is left alone; then this answers false. */
export function retireMemory(core: Core, id: number, supersededBy: number | null): boolean {
  core.changed('memories');
  return (
    core.db
      .sql(
        "UPDATE memories SET retired_at = ?, superseded_by = ? WHERE id = ? AND retired_at IS NULL AND NOT pinned AND NOT edited AND author <> 'user'",
      )
      .run(core.clock.now(), supersededBy, id).changes > 0
  );
}

/** Notes what will replace a memory, which stays current until the replacement's branch has reached the trunk. */
export function replaceOnBranch(core: Core, id: number, replacement: number): void {
  core.db.sql('UPDATE memories SET superseded_by = ? WHERE id = ? AND NOT pinned').run(replacement, id);
}

export function retireReplacedOnBranches(core: Core, projectId: number, stillUnmerged: string[]): void {
  const due = core.db
    .sql<{ id: number; replacement: number }>(
      `SELECT old.id, new.id AS replacement FROM memories old INDEXED BY memories_superseded
       CROSS JOIN memories new ON new.id = old.superseded_by
       WHERE old.superseded_by IS NOT NULL AND old.project_id = ? AND old.current AND new.deleted_at IS NULL
         AND new.branch NOT IN (SELECT value FROM json_each(?))`,
    )
    .all(projectId, JSON.stringify(stillUnmerged));
  for (const { id, replacement } of due) retireMemory(core, id, replacement);
}

const BRIEF_COLUMNS = `memories.id, kind, type, title, 
  substr(narrative, 1, 200) || iif(length(narrative) > 200, '…', '') AS preview, memories.project_id AS projectId,
  (SELECT name FROM projects WHERE id = memories.project_id) AS project, session_id AS sessionId, at, pinned, current`;

/** The memories that are not deleted and fit a clause, such as `session_id = ? ORDER BY at`. */
export function briefsWhere(db: Db, clause: string, ...parameters: unknown[]): MemoryBrief[] {
  return db
    .sql<MemoryBrief>(`SELECT ${BRIEF_COLUMNS} FROM memories WHERE deleted_at IS NULL AND ${clause}`)
    .all(...parameters)
    .map(withFlags);
}

/** Undefined if it does not exist or was deleted. */
export function getMemory(db: Db, id: number): Memory | undefined {
  const row = db
    .sql<Omit<Memory, 'facts' | 'sections'> & { facts: string; sections: string | null }>(
      `SELECT ${BRIEF_COLUMNS}, narrative, facts, sections, author, edited, branch, superseded_by AS supersededBy
       FROM memories WHERE id = ? AND deleted_at IS NULL`,
    )
    .get(id);
  return (
    row && {
      ...withFlags(row),
      edited: Boolean(row.edited),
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
