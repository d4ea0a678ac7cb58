import type { Core } from '../core/core.ts';
import { auditLocally, extractLocally, noteLocally, summarizeLocally } from '../observer/local/index.ts';
import type { ParsedObservation } from '../observer/task/types.ts';
import type { StoredJob } from '../jobs/jobs.ts';
import { noteMaterial, turnMaterial } from './material.ts';
import { mergeObservations, mergeSummary } from './merge.ts';
import { shortlistByLinks } from './shortlist.ts';

/** Takes a claimed job all the way with no model, and so with no permit and no wait. */
export function runLocally(core: Core, job: StoredJob): void {
  const { db } = core;
  if (job.kind === 'summarize') mergeSummary(core, job, summarizeLocally(turnMaterial(db, job)));
  else
    mergeByRule(
      core,
      job,
      job.kind === 'notes' ? noteLocally(noteMaterial(db, job)) : extractLocally(turnMaterial(db, job)),
    );
}

export function mergeByRule(core: Core, job: StoredJob, candidates: ParsedObservation[]): void {
  mergeObservations(core, job, candidates, (candidate) => {
    const verdict = auditLocally({
      ...candidate,
      number: 1,
      at: job.at,
      shortlist: shortlistByLinks(core.db, job, candidate),
    });
    return verdict ? [verdict] : [];
  });
}
