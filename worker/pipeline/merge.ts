import type { Memory, MemoryKind } from '../contract/memory.ts';
import { setBranch } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { firstMessageOf, transition, type StoredJob } from '../jobs/jobs.ts';
import { currentInLine, getMemory, memoriesOnlyFrom } from '../memory/read.ts';
import { passOnPin, reinstate } from '../memory/from-files.ts';
import { followRename } from '../memory/renames.ts';
import { ruleSaying } from '../memory/rules.ts';
import { moveToBranch, replaceOnBranch, retireMemory } from '../memory/standing.ts';
import {
  addSource,
  advanceMemory,
  fingerprintOf,
  insertMemory,
  linkMemory,
  type MemoryContent,
} from '../memory/store.ts';
import { retireOverruledSummary, summariesOf } from '../memory/turn-fate.ts';
import { type Deeds, deedsOf } from '../observer/local/deeds.ts';
import type { ParsedObservation, ParsedSummary, TurnMaterial, Verdict } from '../observer/task/types.ts';
import { findCheckout, isTrunk } from '../projects/git.ts';
import { sectionKeyOf } from '../text/markdown.ts';
import { oneLine } from '../text/text.ts';
import { noteMaterial, placeOf, turnMaterial } from './material.ts';

/** A memory that is confirmed again and again stops gathering files. */
const MOST_FILES = 20;

type Finding = Pick<Verdict, 'relation' | 'of'>;

/** Says how a candidate relates to what is stored. */
type Judge = (candidate: ParsedObservation, index: number) => Finding[];

/** Stores a job's observations and ends it, in one transaction. Returns the id of the memory that each became. */
export function mergeObservations(core: Core, job: StoredJob, candidates: ParsedObservation[], judge: Judge): number[] {
  const merged: number[] = [];
  finish(core, job, () => {
    for (const [index, candidate] of candidates.entries()) {
      const repeat = exactRepeatOf(core.db, job, candidate);
      const findings: Finding[] = repeat ? [{ relation: 'duplicate', of: repeat }] : judge(candidate, index);
      merged.push(mergeCandidate(core, job, candidate, findings));
    }
    if (job.kind === 'notes') followNote(core, job, merged);
  });
  return merged;
}

/** Of several memories from one section, none is known to be the new text of a pinned one. */
function followNote(core: Core, job: StoredJob, ids: number[]): void {
  for (const id of ids) if (getMemory(core.db, id)?.current) reinstate(core, id);
  const [only, another] = ids;
  if (only && !another) passOnPin(core, only, sectionKeyOf(noteMaterial(core.db, job).text), job.sessionId);
}

/** Stores a turn's summary with what its calls show, and ends its job. If the turn ended more than once, the last summary stands. */
export function mergeSummary(
  core: Core,
  job: StoredJob,
  write: (material: TurnMaterial, deeds: Deeds) => ParsedSummary,
): void {
  const { db } = core;
  finish(core, job, () => {
    const stored = { sessionId: job.sessionId, messageId: firstMessageOf(db, job.id) };
    db.afterCommit(() => core.events.emit('summaryStoredEvent', stored));
    const material = turnMaterial(db, job);
    const deeds = deedsOf(material);
    setBranch(db, job.turnId, deeds.branch);
    moveToBranch(db, job.turnId, placeOf(db, job).branch);
    const summary = write(material, deeds);
    if (!summary.skipped) {
      const { title, completed, request, investigated, learned, nextSteps, notes } = summary;
      const others = summariesOf(db, job.turnId);
      const id = store(core, job, 'summary', {
        type: null,
        title: oneLine(title, 300),
        narrative: completed,
        facts: deeds.facts,
        concepts: [],
        files: deeds.files,
        sections: { request, investigated, learned, nextSteps, notes },
      });
      for (const other of others) settleConflict(core, job, id, other);
      retireOverruledSummary(core, job.turnId);
    }
    for (const move of deeds.moves) followRename(core, job.projectId, { ...move, at: job.at });
  });
}

/** The memory that says just this already. One that was replaced counts only for a source from before that. */
export function exactRepeatOf(db: Db, job: StoredJob, candidate: ParsedObservation): number | undefined {
  if (candidate.quote) return ruleSaying(db, job.projectId, candidate.quote);
  return db.value<number>(
    `SELECT id FROM memories INDEXED BY memories_by_fingerprint WHERE project_id = ? AND fingerprint = ? AND kind <> 'summary'
       AND (retired_at IS NULL OR ? <= (SELECT at FROM memories replacement WHERE id = memories.superseded_by))
     ORDER BY current DESC LIMIT 1`,
    job.projectId,
    fingerprintOf(candidate),
    job.at,
  );
}

function finish(core: Core, job: StoredJob, storeResults: () => void): void {
  core.db.transaction(() => {
    if (job.phase !== 'queued' && !transition(core, job, 'merging')) return;
    // A job runs a second time when a model redoes the local observer's work.
    // A rule that its prompt stated is no part of that work.
    for (const id of memoriesOnlyFrom(core.db, job.id))
      if (!getMemory(core.db, id)?.quote) retireMemory(core, id, null);
    storeResults();
    transition(core, job, 'done', { observer: job.observer, candidates: null, failed_reason: null, raw_reply: null });
  });
}

function mergeCandidate(core: Core, job: StoredJob, candidate: ParsedObservation, findings: Finding[]): number {
  const { db } = core;
  // The user may have forgotten a memory while the audit ran. And a rule is no duplicate of what is not one.
  const duplicate = findings.find(
    ({ relation, of }) =>
      relation === 'duplicate' &&
      db.value('SELECT quote IS NOT NULL OR ? IS NULL FROM memories WHERE id = ?', candidate.quote ?? null, of),
  );
  const id = duplicate?.of ?? store(core, job, job.kind === 'notes' ? 'note' : 'observation', candidate);
  if (duplicate) confirm(core, job, id, candidate);
  for (const { relation, of } of findings) if (relation === 'supersedes') settleConflict(core, job, id, of);
  return id;
}

function store(core: Core, job: StoredJob, kind: MemoryKind, content: MemoryContent): number {
  const { projectId, sessionId, at } = job;
  const { root, branch } = placeOf(core.db, job);
  const id = insertMemory(core, {
    ...content,
    kind,
    author: job.observer ?? 'local',
    projectId,
    sessionId,
    at,
    root,
    branch,
  });
  addSource(core.db, id, job.id);
  return id;
}

/** The memory gains a source and its files. A later source also shows that it held for the files as they were then. */
function confirm(core: Core, job: StoredJob, id: number, candidate: ParsedObservation): void {
  const { db } = core;
  addSource(db, id, job.id);
  const later = advanceMemory(db, id, job.at);
  const linked = db.values<string>('SELECT path FROM memory_files WHERE memory_id = ?', id);
  const usersOwn = db.value("SELECT edited OR author = 'user' FROM memories WHERE id = ?", id);
  const added = usersOwn || linked.length >= MOST_FILES ? [] : candidate.files.filter((file) => !linked.includes(file));
  const files = later ? [...linked, ...added] : added;
  linkMemory(core, id, { projectId: job.projectId, root: placeOf(db, job).root, at: job.at, files, concepts: [] });
}

/** Of two memories that conflict, the one with the older source becomes history, whichever arrived first. */
function settleConflict(core: Core, job: StoredJob, id: number, otherId: number): void {
  const standing = (from: number): Memory | undefined => getMemory(core.db, currentInLine(core.db, from) ?? 0);
  const [mine, other] = [standing(id), standing(otherId)];
  if (!mine || !other || mine.id === other.id || (mine.kind === 'summary') !== (other.kind === 'summary')) return;
  const [older, newer] = mine.at < other.at ? [mine, other] : [other, mine];
  // Only the user's words end a rule.
  if (older.quote && !newer.quote) return;
  const checkout =
    !newer.quote && newer.branch && newer.branch !== older.branch && findCheckout(placeOf(core.db, job).root);
  if (checkout && !isTrunk(checkout, newer.branch)) replaceOnBranch(core, older.id, newer.id);
  else retireMemory(core, older.id, newer.id);
}
