import type { Core } from '../core/core.ts';
import type { StoredJob } from '../jobs/jobs.ts';
import { noteLocally } from '../observer/local/note.ts';
import { summarizeLocally } from '../observer/local/summary.ts';
import type { ParsedObservation } from '../observer/task/types.ts';
import { noteMaterial } from './material.ts';
import { mergeObservations, mergeSummary } from './merge.ts';

/** Takes a queued job all the way, in the transaction that read it. It needs no model, and so no permit and no claim. A batch of calls gives nothing by itself. */
export function runLocally(core: Core, job: StoredJob): void {
  const { db } = core;
  job.observer = 'local';
  if (job.kind === 'summarize') mergeSummary(core, job, summarizeLocally);
  else mergeUnaudited(core, job, job.kind === 'notes' ? noteLocally(noteMaterial(db, job)) : []);
}

/** Without a model, only an exact repeat is known for one. */
export function mergeUnaudited(core: Core, job: StoredJob, candidates: ParsedObservation[]): void {
  mergeObservations(core, job, candidates, () => []);
}
