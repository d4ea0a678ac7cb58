import type { Core } from '../core/core.ts';
import type { Search } from '../search/search.ts';
import { fingerprintOf } from '../memory/store.ts';
import { auditPrompt } from '../observer/task/prompts.ts';
import type { AuditCandidate, ParsedAudit, Shortlisted } from '../observer/task/types.ts';
import { jobsWhere, type StoredJob } from '../jobs/jobs.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { savedCandidates } from './extract.ts';
import { exactRepeatOf, mergeObservations } from './merge.ts';
import { mayGoToModel } from './outbound.ts';
import { shortlistByWords, wordsOf } from './shortlist.ts';
import { parseReply, type Task } from './task.ts';

/** One audit takes in further waiting jobs until it has this many candidates. */
const FULL_AUDIT = 24;
const NEAREST_SIBLINGS = 3;

/** A candidate as the other jobs of its audit see it: as a memory, under an id that no stored memory has. */
interface Entry extends Shortlisted {
  job: StoredJob;
  terms: string[];
  /** Unset if it needs no model: an exact repeat, or nothing to compare with. */
  question?: AuditCandidate;
}

/**
 * The audit of the job that has waited longest, and of the jobs of its project that wait behind it.
 * If no candidate needs a model, they are merged on the spot and there is no task.
 */
export function auditTask(core: Core, search: Search, head: StoredJob): Task | undefined {
  const jobs = groupOf(core, head);
  const entries = entriesOf(core, search, jobs);
  const questions = entries.flatMap(({ question }) => question ?? []);
  if (questions.length === 0) {
    mergeAll(core, jobs, entries, []);
    return undefined;
  }
  return {
    stage: 'audit',
    jobs,
    prompt: auditPrompt(questions),
    accept(reply) {
      const parsed = parseReply(reply, 'audit');
      if (!parsed.valid) return parsed.reason;
      const stray = parsed.data.some(
        ({ candidate, of }) => !questions[candidate - 1]?.shortlist.some(({ id }) => id === of),
      );
      if (stray) return 'audit: names a candidate or memory outside the shortlist';
      mergeAll(core, jobs, entries, parsed.data);
      return undefined;
    },
  };
}

function groupOf(core: Core, head: StoredJob): StoredJob[] {
  if (head.isolated) return [head];
  const behind = jobsWhere(
    core.db,
    `phase = 'waiting' AND run_at <= ? AND +project_id = ? AND id <> ? AND queue <> 'local' AND NOT isolated ORDER BY run_at LIMIT ${FULL_AUDIT}`,
    core.clock.now(),
    head.projectId,
    head.id,
  ).filter((job) => mayGoToModel(core, job));
  let candidates = savedCandidates(head).length;
  return [head, ...behind.filter((job) => (candidates += savedCandidates(job).length) <= FULL_AUDIT)];
}

function entriesOf(core: Core, search: Search, jobs: StoredJob[]): Entry[] {
  const { db } = core;
  const lastId = db.value<number>('SELECT max(id) FROM memories') ?? 0;
  const entries: Entry[] = [];
  let asked = 0;
  for (const job of jobs) {
    for (const candidate of savedCandidates(job)) {
      const entry: Entry = {
        ...candidate,
        id: lastId + entries.length + 1,
        at: job.at,
        job,
        terms: terms(wordsOf(candidate)),
      };
      const repeats =
        exactRepeatOf(db, job, candidate) ??
        entries.some((earlier) => fingerprintOf(earlier) === fingerprintOf(candidate));
      const shortlist = repeats
        ? []
        : [...shortlistByWords(core, search, job, candidate), ...nearestSiblings(entries, entry)];
      if (shortlist.length > 0) entry.question = { ...candidate, number: ++asked, at: job.at, shortlist };
      entries.push(entry);
    }
  }
  return entries;
}

/** Jobs that share an audit must still see each other, as they would have one after another. */
function nearestSiblings(earlier: Entry[], entry: Entry): Shortlisted[] {
  return earlier
    .filter(({ job }) => job !== entry.job)
    .map((sibling) => ({ sibling, nearness: overlap(sibling.terms, entry.terms) }))
    .filter(({ nearness }) => nearness > 0)
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, NEAREST_SIBLINGS)
    .map(({ sibling }) => sibling);
}

function mergeAll(core: Core, jobs: StoredJob[], entries: Entry[], verdicts: ParsedAudit): void {
  // A sibling whose job was stopped meanwhile never gets an id, and verdicts about it lapse.
  const storedIds = new Map<number, number | undefined>(entries.map(({ id }) => [id, undefined]));
  for (const job of jobs) {
    const own = entries.filter((entry) => entry.job === job);
    const merged = mergeObservations(core, job, savedCandidates(job), (_, index) =>
      verdicts
        .filter(({ candidate }) => candidate === own[index]?.question?.number)
        .flatMap(({ relation, of }) => {
          const id = storedIds.has(of) ? storedIds.get(of) : of;
          return id === undefined ? [] : [{ relation, of: id }];
        }),
    );
    own.forEach(({ id }, index) => storedIds.set(id, merged[index]));
  }
}
