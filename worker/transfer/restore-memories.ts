import type { Db } from '../db/db.ts';
import { addSource, fingerprintOf } from '../memory/store.ts';
import type { RecordOf } from './records.ts';
import { projectIdOf } from './restore-conversations.ts';
import { forgottenUntil, isForgottenKey } from './restore-marks.ts';
import type { Restoring } from './restoring.ts';

type MemoryRecord = RecordOf<'memory'>;

/** A record as the named parameters of the statements below. */
type Values = Record<string, unknown>;

export function restoreMemory(restoring: Restoring, exported: MemoryRecord): void {
  const { db } = restoring.core;
  const { sessionId, uid, at } = exported;
  const jobs = exported.jobs.flatMap((job) => restoring.jobs.of(job) ?? []);
  const conversation = sessionId === null ? undefined : restoring.conversations.get(sessionId);
  const keptOut =
    conversation === null ||
    (jobs.length === 0 && exported.jobs.length > 0) ||
    at <= forgottenUntil(db, sessionId) ||
    isForgottenKey(db, uid);
  const record = cleaned(restoring, exported);
  const sameUid = db
    .sql<{ id: number; projectId: number }>('SELECT id, project_id AS projectId FROM memories WHERE uid = ?')
    .get(uid);
  const projectId =
    keptOut || !restoring.projects.of(record.project)
      ? null
      : (sameUid?.projectId ?? projectIdOf(restoring, record.project));
  if (projectId === null) {
    restoring.memories.set(record.id, null);
    return;
  }

  const values: Values = {
    ...record,
    projectId,
    fingerprint: fingerprintOf({ ...record, files: [] }),
    pinned: Number(record.pinned),
    edited: Number(record.edited),
    facts: JSON.stringify(record.facts),
    sections: record.sections && JSON.stringify(record.sections),
  };
  const alike = restoring.ids.memories.take(sameUid ? [sameUid.id] : sameText(db, values));
  const known = sameUid?.id ?? alike;
  const id = known ?? insert(restoring, record, values);
  if (known === undefined || takeChanges(db, { ...values, id })) link(db, id, projectId, record);
  for (const job of jobs) addSource(db, id, job);
  restoring.memories.set(record.id, id);
}

/** The link is made only for a memory that is history here too, and never so that two supersede each other. */
export function restoreSupersession({ core, memories }: Restoring, record: RecordOf<'superseded'>): void {
  core.db
    .sql(
      `WITH RECURSIVE line (id) AS (SELECT @by UNION SELECT superseded_by FROM memories JOIN line USING (id))
       UPDATE memories SET superseded_by = @by WHERE id = @memory AND retired_at IS NOT NULL AND superseded_by IS NULL
         AND NOT EXISTS (SELECT 1 FROM line WHERE line.id = @memory)`,
    )
    .run({ memory: memories.of(record.memory), by: memories.of(record.by) });
}

function cleaned(restoring: Restoring, record: MemoryRecord): MemoryRecord {
  const clean = (text: string): string => restoring.clean(text);
  const { sections } = record;
  return {
    ...record,
    branch: restoring.clean(record.branch),
    title: clean(record.title),
    narrative: clean(record.narrative),
    facts: record.facts.map(clean),
    concepts: record.concepts.map((concept) => clean(concept).toLowerCase()),
    files: record.files.map(({ path, state }) => ({ path: clean(path), state })),
    sections: sections && {
      investigated: clean(sections.investigated),
      learned: clean(sections.learned),
      nextSteps: clean(sections.nextSteps),
      notes: clean(sections.notes),
    },
  };
}

/** Two machines that read the same transcript make the same memory under two uids. Two turns may share a summary's words. */
function sameText(db: Db, values: Values): number[] {
  return db.values<number>(
    `SELECT id FROM memories INDEXED BY memories_by_fingerprint WHERE project_id = @projectId AND fingerprint = @fingerprint
       AND kind = @kind AND (at = @at OR (kind <> 'summary' AND retired_at IS NULL AND @retiredAt IS NULL))
     ORDER BY at = @at DESC, id`,
    values,
  );
}

function insert(restoring: Restoring, { id, retiredAt }: MemoryRecord, values: Values): number {
  if (retiredAt === null) restoring.added++;
  return restoring.core.db.insert(
    `INSERT INTO memories (id, uid, project_id, session_id, kind, type, author, fingerprint, branch, at, pinned, edited,
                           retired_at, title, narrative, facts, sections)
     VALUES (@id, @uid, @projectId, @sessionId, @kind, @type, @author, @fingerprint, @branch, @at, @pinned, @edited,
             @retiredAt, @title, @narrative, @facts, @sections)`,
    { ...values, id: restoring.ids.memories.keep(id) },
  );
}

/**
 * Brings over what happened to a memory on the other machine: a pin, its retirement, or an edit. What the user did
 * here wins. True if the text was replaced.
 */
function takeChanges(db: Db, values: Values): boolean {
  db.sql(
    'UPDATE memories SET pinned = 1, retired_at = NULL, superseded_by = NULL WHERE id = @id AND @pinned AND NOT pinned',
  ).run(values);
  const edited = db
    .sql(
      `UPDATE memories SET type = @type, title = @title, narrative = @narrative, facts = @facts, fingerprint = @fingerprint,
         edited = 1 WHERE id = @id AND kind = @kind AND @edited AND NOT edited`,
    )
    .run(values);
  db.sql(
    'UPDATE memories SET retired_at = @retiredAt WHERE id = @id AND at <= @retiredAt AND retired_at IS NULL AND NOT pinned AND NOT edited',
  ).run(values);
  if (edited.changes === 0) return false;
  db.sql('DELETE FROM memory_files WHERE memory_id = @id').run(values);
  db.sql('DELETE FROM memory_concepts WHERE memory_id = @id').run(values);
  return true;
}

/** A file keeps the state that was recorded with the memory, so freshness is still judged against that. */
function link(db: Db, id: number, projectId: number, { files, concepts }: MemoryRecord): void {
  for (const { path, state } of files)
    db.sql('INSERT OR IGNORE INTO memory_files VALUES (?, ?, ?, ?)').run(id, projectId, path, state);
  for (const concept of concepts)
    db.sql('INSERT OR IGNORE INTO memory_concepts VALUES (?, ?, ?)').run(id, projectId, concept);
}
