import { isUsersOwn } from '../../contract/standing.ts';
import { latestTurn } from '../../conversations/turns.ts';
import { setShared, setWithdrawn } from '../../memory/from-files.ts';
import { followDeletion, keepMemory } from '../../memory/standing.ts';
import { shareFate } from '../../memory/turn-fate.ts';
import { addAlias, addDeletion, deletionOf, memoryOfUid, UNCHANGED } from '../../memory/versions.ts';
import { keyOf } from '../../text/text.ts';
import { absorbTwin, CONFLICT_UID, insertVersion, mergeMemory, type Version } from './merge.ts';
import type { Db } from '../../db/db.ts';
import type { RecordOf } from '../../export/records.ts';
import { addSource, fingerprintOf, mapSections } from '../../memory/store.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { projectIdOf } from './conversations.ts';
import type { Restoring } from './restoring.ts';

type MemoryRecord = RecordOf<'memory'>;

const OF_ORIGIN = `SELECT id FROM memories WHERE id IN (
       SELECT id FROM memories INDEXED BY memories_by_fingerprint
       WHERE project_id = @projectId AND fingerprint = @fingerprint AND first_fingerprint IS NULL
       UNION ALL SELECT id FROM memories INDEXED BY memories_by_first_fingerprint
       WHERE project_id = @projectId AND first_fingerprint = @fingerprint
     ) AND kind = @kind AND author <> 'teammate'`;

export function restoreMemory(restoring: Restoring, record: MemoryRecord): void {
  const { core, ids } = restoring;
  const { db } = core;
  const { sessionId, at } = record;
  const uids = [record.uid, ...(record.aliases ?? [])];
  const jobs = record.jobs.flatMap((job) => restoring.jobs.of(job) ?? []);
  const project = restoring.projects.of(record.project);
  const lostItsSources =
    (sessionId !== null && restoring.conversations.get(sessionId) === null) ||
    (jobs.length === 0 && record.jobs.length > 0) ||
    cameOfExcluded(restoring, record, jobs);
  if (!project || lostItsSources || isKeptOut(core, { sessionId, project, at, keys: uids })) {
    restoring.memories.set(record.id, null);
    return;
  }
  const holders = uids.map((uid) => memoryOfUid(db, uid));
  const [sameUid, ...twins] = new Set(holders.filter((id) => id !== undefined));
  if (sameUid === undefined && deletionOf(db, uids, record.versions)) {
    restoring.memories.set(record.id, null);
    return;
  }
  const projectId = sameUid && db.value<number>('SELECT project_id FROM memories WHERE id = ?', sameUid);
  const there = cleaned(restoring, record, projectId ?? projectIdOf(restoring, record.project, project));
  const wasEmpty = ids.memories.last === 0;
  const alike = ids.memories.take(sameUid ? [sameUid] : wasEmpty ? [] : sameOrigin(db, there));
  const known = sameUid ?? alike;
  const id = known ?? insertVersion(core, { ...there, id: ids.memories.keep(record.id) });
  for (const job of jobs) addSource(db, id, job);
  for (const twin of twins) {
    absorbTwin(core, id, twin);
    for (const [exported, stored] of restoring.memories) if (stored === twin) restoring.memories.set(exported, id);
  }
  const unknown = new Set(uids.filter((_, index) => holders[index] === undefined));
  if (known === undefined) unknown.delete(record.uid);
  for (const uid of unknown) addAlias(db, id, uid);
  if (known === undefined) {
    if (record.shared) setShared(db, id, { ...record.shared, by: restoring.clean(record.shared.by) });
    if (record.retiredAt === null) restoring.added++;
    if (record.withdrawn) setWithdrawn(db, id, record.withdrawn);
    if (!wasEmpty) shareFate(core, id);
  } else {
    if (unknown.size > 0) followDeletion(core, id);
    restoring.added += mergeMemory(core, id, there);
  }
  if (record.kept) keepMemory(core, id);
  restoring.memories.set(record.id, id);
}

/** Whether it was made of, or saved in, a turn whose agent saw a project that is excluded here. */
function cameOfExcluded(
  { core: { db }, turnsThatSawExcluded }: Restoring,
  record: MemoryRecord,
  jobs: number[],
): boolean {
  if (turnsThatSawExcluded.size === 0 || isUsersOwn({ quote: null, ...record })) return false;
  const turns =
    jobs.length > 0
      ? jobs.map((job) => db.value<number>('SELECT turn_id FROM jobs WHERE id = ?', job))
      : [latestTurn(db, record.sessionId ?? '', record.at)?.id];
  return turns.some((id) => id !== undefined && turnsThatSawExcluded.has(id));
}

export function restoreDeletion({ core }: Restoring, record: RecordOf<'deleted'>): void {
  addDeletion(core.db, record);
  const id = memoryOfUid(core.db, record.uid);
  if (id !== undefined) followDeletion(core, id);
}

export function keepDistinct({ core, ids }: Restoring, { uids }: RecordOf<'distinct'>): void {
  for (const uid of uids) ids.memories.take([memoryOfUid(core.db, uid) ?? Infinity]);
}

/** What the other store deleted is deleted here too, if this store made the same of the same turn. */
export function restoreDeletedOrigin({ core, ids, projects }: Restoring, record: RecordOf<'deletedOrigin'>): void {
  const { db } = core;
  const { uids, kind, at, fingerprint } = record;
  const projectId = projects.of(record.project)?.id;
  const known = uids.flatMap((uid) => memoryOfUid(db, uid) ?? []);
  if (projectId === undefined || uids.some((uid) => uid.startsWith(CONFLICT_UID))) return;
  const id =
    known[0] ??
    ids.memories.take(
      db.values<number>(`${OF_ORIGIN} AND author <> 'user' AND at = @at`, { projectId, kind, at, fingerprint }),
    );
  if (id === undefined) return;
  for (const twin of new Set(known)) if (twin !== id) absorbTwin(core, id, twin);
  for (const uid of uids) if (memoryOfUid(db, uid) === undefined) addAlias(db, id, uid);
  followDeletion(core, id);
}

/** A file keeps the state that was recorded with the memory, so freshness is still judged against that. */
function cleaned(restoring: Restoring, record: MemoryRecord, projectId: number): Version {
  const clean = (text: string): string => restoring.clean(text);
  const { sections } = record;
  // Format 1 knew only that there had been an edit. The migration gives it the same id.
  const edits = record.edited ? [`0-${keyOf(record.uid + fingerprintOf({ ...record, files: [] }))}`] : [];
  const fileStates = new Map(record.files.map(({ path, state }) => [clean(path), state]));
  return {
    ...record,
    versions: record.versions ?? { ...UNCHANGED, edits },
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

/**
 * Two machines that read the same transcript make the same memory under two uids, and either may have edited it since.
 * Two turns may share a summary's words, and the user may write again what they have deleted.
 */
function sameOrigin(db: Db, memory: Version): number[] {
  const { uid, projectId, kind, at, retiredAt, versions } = memory;
  if (uid.startsWith(CONFLICT_UID) || memory.author === 'teammate') return [];
  return db.values<number>(
    `${OF_ORIGIN} AND iif(author = 'user', current AND NOT edited AND NOT @changed,
                                at = @at OR (kind <> 'summary' AND current AND @retiredAt IS NULL))
     ORDER BY at = @at DESC, id`,
    {
      projectId,
      kind,
      at,
      retiredAt,
      changed: Number(retiredAt !== null || versions.edits.length > 0),
      fingerprint: versions.firstFingerprint ?? fingerprintOf(memory),
    },
  );
}
