import type { Core } from '../core/core.ts';
import { holdsEverywhere } from '../memory/rule-wording.ts';
import { findQuote } from '../memory/rules.ts';
import type { ParsedObservation } from '../observer/task/types.ts';
import { projectPath } from '../projects/projects.ts';
import { transition, type StoredJob } from '../jobs/jobs.ts';
import { placeOf, promptFor } from './material.ts';
import { mergeObservations, mergeSummary } from './merge.ts';
import { parseReply, type Task } from './task.ts';

/** A job's first model call. A summary needs no audit; observations are saved and wait for theirs. */
export function extractTask(core: Core, job: StoredJob): Task {
  const task = { jobs: [job], prompt: promptFor(core, job) };
  if (job.kind === 'summarize')
    return { ...task, stage: 'summarize', accept: (reply) => acceptSummary(core, job, reply) };
  return {
    ...task,
    stage: job.kind === 'notes' ? 'notes' : 'extract',
    accept: (reply) => acceptObservations(core, job, reply),
  };
}

export function savedCandidates(job: StoredJob): ParsedObservation[] {
  return JSON.parse(job.candidates ?? '[]') as ParsedObservation[];
}

function acceptSummary(core: Core, job: StoredJob, reply: string): string | undefined {
  const parsed = parseReply(reply, 'summary');
  if (!parsed.valid) return parsed.reason;
  mergeSummary(core, job, () => parsed.data);
  return undefined;
}

function acceptObservations(core: Core, job: StoredJob, reply: string): string | undefined {
  const parsed = parseReply(reply, 'observation');
  if (!parsed.valid) return parsed.reason;
  const { root } = placeOf(core.db, job);
  const candidates = parsed.data.map((found) => ({
    ...found,
    ...ruleIn(core, job, found),
    files: found.files.map((file) => projectPath(root, file)),
  }));
  if (candidates.length === 0) mergeObservations(core, job, [], () => []);
  else
    transition(core, job, 'waiting', {
      candidates: JSON.stringify(candidates),
      attempts: 0,
      failed_reason: null,
      raw_reply: null,
    });
  return undefined;
}

/** A model's word makes no rule: code must find its quote in a prompt that the user typed. A note has no prompts. */
function ruleIn(
  { db }: Core,
  job: StoredJob,
  { quote: words }: ParsedObservation,
): Pick<ParsedObservation, 'quote' | 'everywhere'> {
  const quote = words && findQuote(db, job.sessionId, words, job.at)?.quote;
  return quote ? { quote, everywhere: holdsEverywhere(quote) } : { quote: undefined };
}
