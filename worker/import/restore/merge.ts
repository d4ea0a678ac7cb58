// Each rule here gives the same result whichever of two stores applies it, so that both end alike.
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../../core/core.ts';
import type { Db } from '../../db/db.ts';
import { getMemory, requireMemory } from '../../memory/read.ts';
import { holdEverywhere } from '../../memory/rules.ts';
import { followDeletion, setStanding } from '../../memory/standing.ts';
import {
  addSource,
  advanceMemory,
  dropMemory,
  insertMemory,
  type NewMemory,
  replaceContent,
} from '../../memory/store.ts';
import {
  addAlias,
  deletionOf,
  lastEdit,
  memoryOfUid,
  recordDeletion,
  saveVersions,
  uidsOf,
  UNCHANGED,
  type Versions,
  versionsOf,
} from '../../memory/versions.ts';
import { isKeptOut } from '../../privacy/gate.ts';

/** A memory as one store has it. */
export interface Version extends NewMemory {
  uid: string;
  pinned: boolean;
  retiredAt: number | null;
  versions: Versions;
}

/** With an edit's id, this is the uid of the memory that keeps that edit, in whichever store finds the conflict. */
export const CONFLICT_UID = 'conflict-';
const CONFLICT_FACT = 'A memory was edited on two machines. This is the earlier edit, and the later one is kept too.';

export function insertVersion(core: Core, version: Version): number {
  const id = insertMemory(core, version);
  const { edits, ...rest } = version.versions;
  if (edits.length > 0 || Object.values(rest).some(Boolean)) saveVersions(core.db, id, version.versions);
  return id;
}

/** Brings over what happened to a memory in another store. Returns how many memories that added or changed. */
export function mergeMemory(core: Core, id: number, there: Version): number {
  const { db } = core;
  const deletedAt = deletionOf(db, uidsOf(db, id), there.versions);
  if (deletedAt !== undefined) {
    // What that version had replaced goes with it.
    recordDeletion(db, id, deletedAt, there.versions);
    followDeletion(core, id);
    return 0;
  }
  if (!db.value('SELECT kind = ? FROM memories WHERE id = ?', there.kind, id)) return 0;
  if (db.value('SELECT deleted_at IS NOT NULL FROM memories WHERE id = ?', id)) {
    // It has an edit that the deletion had not seen, or was brought back later.
    saveVersions(db, id, there.versions);
    replaceContent(core, id, there);
    setStanding(core, id, there);
    return 1;
  }

  const here = versionHere(db, id);
  const isLater = lastEdit(there.versions) > lastEdit(here.versions);
  const kept = isLater ? keepConflict(core, id, here, there) : keepConflict(core, id, there, here);
  if (isLater) replaceContent(core, id, there);
  else if (there.everywhere && !here.everywhere && lastEdit(there.versions) === lastEdit(here.versions))
    holdEverywhere(core, id);

  const pinned = isPinned(here, there);
  const retiredAt = pinned ? null : retirementOf(here, there);
  if (pinned !== here.pinned || retiredAt !== here.retiredAt) setStanding(core, id, { pinned, retiredAt });
  advanceMemory(db, id, there.at);
  const versions = joined(here.versions, there.versions);
  if (!isDeepStrictEqual(versions, here.versions)) saveVersions(db, id, versions);
  const changed = isLater || pinned !== here.pinned || (retiredAt === null) !== (here.retiredAt === null);
  return Number(changed) + Number(kept);
}

/** Makes one of two memories that another store took for the same. */
export function absorbTwin(core: Core, id: number, twin: number): void {
  const { db } = core;
  const version = getMemory(db, twin) && versionHere(db, twin);
  const uids = uidsOf(db, twin);
  copySources(db, twin, id);
  dropMemory(db, twin);
  for (const uid of uids) addAlias(db, id, uid);
  followDeletion(core, id);
  if (version) mergeMemory(core, id, version);
}

function copySources(db: Db, from: number, to: number): void {
  for (const job of db.values<number>('SELECT job_id FROM memory_sources WHERE memory_id = ?', from))
    addSource(db, to, job);
}

function versionHere(db: Db, id: number): Version {
  const row = db
    .sql<Pick<Version, 'uid' | 'retiredAt'>>('SELECT uid, retired_at AS retiredAt FROM memories WHERE id = ?')
    .get(id) as Pick<Version, 'uid' | 'retiredAt'>;
  const files = db.sql<[string, string | null]>('SELECT path, state FROM memory_files WHERE memory_id = ?');
  return {
    ...requireMemory(db, id),
    ...row,
    root: '',
    fileStates: new Map(files.raw().all(id)),
    versions: versionsOf(db, id),
  };
}

/** If the later edit was made without sight of the earlier, and says something else, the earlier becomes a memory of its own. */
function keepConflict(core: Core, id: number, earlier: Version, later: Version): boolean {
  const { db } = core;
  const edit = lastEdit(earlier.versions);
  if (!edit || later.versions.edits.includes(edit) || isDeepStrictEqual(saying(earlier), saying(later))) return false;
  const uid = CONFLICT_UID + edit;
  if (memoryOfUid(db, uid) || deletionOf(db, [uid]) || isKeptOut(core, { keys: [uid] })) return false;
  const copy = insertVersion(core, {
    ...earlier,
    id: null,
    uid,
    facts: [...new Set([...earlier.facts, CONFLICT_FACT])],
    concepts: [...earlier.concepts, 'conflict'],
    pinned: false,
    retiredAt: null,
    versions: { ...UNCHANGED, edits: [edit] },
  });
  copySources(db, id, copy);
  return true;
}

function saying({ type, title, narrative, facts, files, concepts, sections, everywhere }: Version): unknown[] {
  return [type, title, narrative, facts, new Set(files), new Set(concepts), sections, Boolean(everywhere)];
}

function isPinned(one: Version, other: Version): boolean {
  const lead = one.versions.pinChangedAt - other.versions.pinChangedAt;
  return lead === 0 ? one.pinned || other.pinned : (lead > 0 ? one : other).pinned;
}

/**
 * The user's later choice decides. What Cairn retired by itself stays current only if the other store has the
 * user's own text for it, or has confirmed it since.
 */
function retirementOf(one: Version, other: Version): number | null {
  const lead = one.versions.retirementChangedAt - other.versions.retirementChangedAt;
  if (lead !== 0) return (lead > 0 ? one : other).retiredAt;
  const [retired, rest] = one.retiredAt === null ? [other, one] : [one, other];
  if (retired.retiredAt === null) return null;
  if (rest.retiredAt !== null) return Math.min(retired.retiredAt, rest.retiredAt);
  const holds = rest.edited || rest.author === 'user' || rest.at > Math.max(retired.at, retired.retiredAt);
  return holds ? null : retired.retiredAt;
}

function joined(one: Versions, other: Versions): Versions {
  return {
    edits: [...new Set([...one.edits, ...other.edits])].sort(),
    firstFingerprint: one.firstFingerprint ?? other.firstFingerprint,
    pinChangedAt: Math.max(one.pinChangedAt, other.pinChangedAt),
    retirementChangedAt: Math.max(one.retirementChangedAt, other.retirementChangedAt),
    undeletedAt: Math.max(one.undeletedAt, other.undeletedAt),
  };
}
