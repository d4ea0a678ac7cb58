import type { Core } from '../../core/core.ts';
import type { Db } from '../../db/db.ts';
import type { RecordOf } from '../../export/records.ts';
import { getMemory } from '../../memory/read.ts';
import { pinMemory, retireMemory } from '../../memory/standing.ts';
import {
  addSource,
  fingerprintOf,
  insertMemory,
  mapSections,
  type NewMemory,
  rewriteMemory,
} from '../../memory/store.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { projectIdOf } from './conversations.ts';
import { Restoring } from './restoring.ts';

type MemoryRecord = RecordOf<'memory'>;

export function restoreMemory(restoring: Restoring, record: MemoryRecord): void {
  const { core, ids } = restoring;
  const { db } = core;
  const { sessionId, uid, at } = record;
  const jobs = record.jobs.flatMap((job) => restoring.jobs.of(job) ?? []);
  const project = restoring.projects.of(record.project);
  const lostItsSources =
    (sessionId !== null && restoring.conversations.get(sessionId) === null) ||
    (jobs.length === 0 && record.jobs.length > 0);
  if (!project || lostItsSources || isKeptOut(core, { sessionId, project, at, keys: [uid] })) {
    restoring.memories.set(record.id, null);
    return;
  }
  const sameUid = db
    .sql<{ id: number; projectId: number }>('SELECT id, project_id AS projectId FROM memories WHERE uid = ?')
    .get(uid);
  const memory = cleaned(restoring, record, sameUid?.projectId ?? projectIdOf(restoring, record.project, project));
  const wasEmpty = ids.memories.last === 0;
  const alike = ids.memories.take(sameUid ? [sameUid.id] : wasEmpty ? [] : sameText(db, memory));
  const known = sameUid?.id ?? alike;
  const id = known ?? insertMemory(core, { ...memory, id: ids.memories.keep(record.id) });
  if (known !== undefined) takeChanges(core, known, memory);
  else if (record.retiredAt === null) restoring.added++;
  for (const job of jobs) addSource(db, id, job);
  restoring.memories.set(record.id, id);
}

/** A file keeps the state that was recorded with the memory, so freshness is still judged against that. */
function cleaned(restoring: Restoring, record: MemoryRecord, projectId: number): NewMemory {
  const clean = (text: string): string => restoring.clean(text);
  const { sections } = record;
  const fileStates = new Map(record.files.map(({ path, state }) => [clean(path), state]));
  return {
    ...record,
    projectId,
    root: '',
    branch: restoring.clean(record.branch),
    title: clean(record.title),
    quote: restoring.clean(record.quote ?? null),
    narrative: clean(record.narrative),
    facts: record.facts.map(clean),
    concepts: record.concepts.map(clean),
    files: [...fileStates.keys()],
    fileStates,
    sections: sections && mapSections(sections, clean),
  };
}

/** Two machines that read the same transcript make the same memory under two uids. Two turns may share a summary's words. */
function sameText(db: Db, memory: NewMemory): number[] {
  const { projectId, kind, at, retiredAt } = memory;
  return db.values<number>(
    `SELECT id FROM memories INDEXED BY memories_by_fingerprint WHERE project_id = @projectId AND fingerprint = @fingerprint
       AND kind = @kind AND (at = @at OR (kind <> 'summary' AND retired_at IS NULL AND @retiredAt IS NULL))
     ORDER BY at = @at DESC, id`,
    { projectId, kind, at, retiredAt, fingerprint: fingerprintOf(memory) },
  );
}

/** Brings over what happened to a memory on the other machine: a pin, an edit or its retirement. What the user did here wins. */
function takeChanges(core: Core, id: number, there: NewMemory): void {
  const here = getMemory(core.db, id);
  if (!here) return;
  if (there.pinned && !here.pinned) pinMemory(core, id, true);
  if (there.edited && !here.edited && there.kind === here.kind) rewriteMemory(core, id, there);
  if (there.retiredAt && here.at <= there.retiredAt) retireMemory(core, id, null, there.retiredAt);
}
