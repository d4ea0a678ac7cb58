import { randomUUID } from 'node:crypto';
import type { MemoryAuthor, MemoryDraft, MemoryKind, MemoryType, SummarySections } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import { keyOf } from '../text/text.ts';
import { fileState } from './file-state.ts';
import { shareFate } from './turn-fate.ts';
import { recordEdit } from './versions.ts';

export interface MemoryContent extends Omit<MemoryDraft, 'type'> {
  /** Null for a summary. */
  type: MemoryType | null;
  sections?: SummarySections | null;
  quote?: string | null;
  everywhere?: boolean;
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
  /** The rest is given only for a memory that is restored as it was. */
  id?: number | null;
  pinned?: boolean;
  edited?: boolean;
  retiredAt?: number | null;
  fileStates?: Map<string, string | null>;
}

type Links = Pick<NewMemory, 'projectId' | 'root' | 'at' | 'files' | 'concepts' | 'fileStates'>;

/** Equal for two memories that say the same but for case and spacing. */
export function fingerprintOf({ title, narrative, facts }: MemoryContent): string {
  return keyOf([title, narrative, ...facts].join(' ').toLowerCase().replace(/\s+/g, ' '));
}

/** Stores text that is already clean. */
export function insertMemory(core: Core, memory: NewMemory): number {
  const { uid = `${core.clock.now().toString(36)}-${randomUUID().slice(-12)}`, sections } = memory;
  const id = core.db.insert(
    `INSERT INTO memories (id, uid, project_id, session_id, kind, type, author, fingerprint, branch, at, title, narrative, facts,
                           sections, pinned, edited, retired_at, quote, everywhere)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    memory.id ?? null,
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
    Number(memory.pinned ?? 0),
    Number(memory.edited ?? 0),
    memory.retiredAt ?? null,
    memory.quote ?? null,
    Number(memory.everywhere ?? 0),
  );
  linkMemory(core, id, memory);
  return id;
}

/** Adds files and concepts to a memory, and records the state of those files as of `at`. */
export function linkMemory(core: Core, id: number, links: Links): void {
  const { db } = core;
  const { projectId, root, at, fileStates } = links;
  for (const path of new Set(links.files.map((file) => projectPath(root, file.trim())))) {
    if (path)
      db.sql('INSERT OR REPLACE INTO memory_files (memory_id, project_id, path, state) VALUES (?, ?, ?, ?)').run(
        id,
        projectId,
        path,
        fileStates ? (fileStates.get(path) ?? null) : fileState(root, path, at),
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

/** The user's edit is made in place, and shields the memory from being superseded. The text is already clean. */
export function rewriteMemory(core: Core, id: number, content: MemoryContent & Links): void {
  recordEdit(core, id, content);
  core.db.sql('UPDATE memories SET withdrawn = NULL WHERE id = ?').run(id);
  replaceContent(core, id, { ...content, edited: true, quote: null });
}

export function replaceContent(
  core: Core,
  id: number,
  content: MemoryContent & Links & Pick<NewMemory, 'edited'>,
): void {
  const { db } = core;
  const { everywhere, sections } = content;
  db.sql(
    `UPDATE memories SET type = iif(kind = 'summary', NULL, ?), title = ?, narrative = ?, facts = ?, fingerprint = ?, edited = ?,
       quote = ?, everywhere = coalesce(?, everywhere), sections = iif(kind = 'summary', coalesce(?, sections), NULL)
     WHERE id = ?`,
  ).run(
    content.type,
    content.title,
    content.narrative,
    JSON.stringify(content.facts),
    fingerprintOf(content),
    Number(content.edited ?? 0),
    content.quote ?? null,
    everywhere === undefined ? null : Number(everywhere),
    sections ? JSON.stringify(sections) : null,
    id,
  );
  db.sql('DELETE FROM memory_files WHERE memory_id = ?').run(id);
  db.sql('DELETE FROM memory_concepts WHERE memory_id = ?').run(id);
  linkMemory(core, id, content);
  shareFate(core, id);
}

/** Moves a memory's time forward to that of a later source. False if that source is no later. */
export function advanceMemory(db: Db, id: number, at: number): boolean {
  return db.sql('UPDATE memories SET at = @at WHERE id = @id AND at < @at').run({ id, at }).changes > 0;
}

/** Before a memory is deleted: what it replaced then points to what replaced it. */
function bypassMemory(db: Db, id: number): void {
  db.sql(
    'UPDATE memories SET superseded_by = nullif((SELECT superseded_by FROM memories WHERE id = @id), id) WHERE superseded_by = @id',
  ).run({ id });
}

/** Files a memory with the latest of its sources, once the conversation that first gave it is gone. */
export function moveToRemainingSource(db: Db, id: number): void {
  db.sql(
    `UPDATE memories SET session_id = source.session_id, project_id = source.project_id, branch = source.branch FROM (
       SELECT jobs.session_id, project_id, branch FROM memory_sources CROSS JOIN jobs ON jobs.id = job_id
       CROSS JOIN turns ON turns.id = turn_id WHERE memory_id = @id ORDER BY job_id DESC LIMIT 1
     ) source WHERE memories.id = @id`,
  ).run({ id });
}

/** Takes a memory's row out of the store. */
export function dropMemory(db: Db, id: number): void {
  bypassMemory(db, id);
  deleteMemories(db, [id]);
}

export function deleteMemories(db: Db, ids: number[]): void {
  db.sql('DELETE FROM memories WHERE id IN (SELECT value FROM json_each(?))').run(JSON.stringify(ids));
}

export function mapSections({ request, ...rest }: SummarySections, change: (text: string) => string): SummarySections {
  return {
    ...(request !== undefined && { request: change(request) }),
    investigated: change(rest.investigated),
    learned: change(rest.learned),
    nextSteps: change(rest.nextSteps),
    notes: change(rest.notes),
  };
}
