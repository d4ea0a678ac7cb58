import { Refusal } from '../contract/rpc.ts';
import type { Estimate } from '../contract/usage.ts';
import type { Core } from '../core/core.ts';
import { matching, type JobFilter } from '../jobs/control.ts';
import { jobsWhere, transition, type StoredJob } from '../jobs/jobs.ts';
import { inputTokensOf } from '../observer/call/model.ts';
import { estimateOf } from '../usage/report.ts';
import { promptFor } from './material.ts';
import { mayGoToModel } from './outbound.ts';

/** The estimate builds the real prompts of about this many jobs, spread over all of them. */
const SAMPLE = 300;

/** What it would cost to have the chosen model redo the local observer's work. */
export async function estimateDistilling(core: Core, filter: JobFilter): Promise<Estimate> {
  const jobs = summarizedLocally(core, filter);
  // An odd step, since extracts and summaries take turns.
  const step = Math.floor(jobs.length / SAMPLE) | 1;
  const sample = jobs.filter((_, index) => index % step === 0);
  let tokens = 0;
  for (const job of sample) {
    tokens += inputTokensOf(promptFor(core, job));
    await core.db.nextSlice();
  }
  return estimateOf(core, {
    jobs: jobs.length,
    inputTokens: Math.round((tokens * jobs.length) / (sample.length || 1)),
  });
}

/** The local observer's memories stay until each job's new result replaces them. */
export function startDistilling(core: Core, filter: JobFilter): number {
  if (core.settings.observer.kind === 'local')
    throw new Refusal('Distilling needs a model. Choose the claude or openai observer first.');
  return core.db.transaction(
    () =>
      summarizedLocally(core, filter).filter((job) =>
        transition(core, job, 'queued', { queue: 'background', attempts: 0 }),
      ).length,
  );
}

function summarizedLocally(core: Core, filter: JobFilter): StoredJob[] {
  const clause = `status = 'summarized' AND observer = 'local' AND ${matching(filter)} ORDER BY id`;
  return jobsWhere(core.db, clause, filter).filter((job) => mayGoToModel(core, job));
}
