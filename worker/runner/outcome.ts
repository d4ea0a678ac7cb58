import type { Core } from '../core/core.ts';
import { markFailed, splitBatch } from '../jobs/failures.ts';
import { firstMessageOf, isUnchanged, restingPhase, transition, type StoredJob } from '../jobs/jobs.ts';
import type { Failure } from '../observer/call/failure.ts';
import type { Task } from '../pipeline/task.ts';

/** Stores a reply, or says why it is no good. */
export function accept(core: Core, task: Task, text: string): Failure | undefined {
  const reason = core.db.transaction(() => task.accept(text));
  return reason === undefined ? undefined : { ok: false, fault: 'reply', reason, text };
}

/** Sends a task's jobs to the back of the queue, at no attempt. */
export function putBack(core: Core, task: Task): void {
  eachJob(core, task, (job) => transition(core, job, restingPhase(job)));
}

/** Moves a task's jobs on after a failure that is their own: to a smaller request, or to their next attempt. */
export function charge(core: Core, task: Task, { fault, reason, text }: Failure): void {
  eachJob(core, task, (job) => {
    // An unclear error may be a passing one, so the same request is tried once more first.
    const blamesInput = task.jobs.length > 1 || fault === 'input' || (fault === 'unclear' && job.attempts > 0);
    if (!(blamesInput && narrow(core, task, job))) markFailed(core, firstMessageOf(core.db, job.id), reason, text);
  });
}

/** Lets other jobs go first until the cap has room for this many tokens. */
export function setAside(core: Core, task: Task, tokens: number): void {
  eachJob(core, task, (job) => transition(core, job, job.phase, { needs_tokens: tokens }));
}

/** Makes a call smaller that the whole cap has no room for. Failing that, it waits aside for a higher cap. */
export function shrink(core: Core, task: Task, tokens: number): void {
  eachJob(core, task, (job) => narrow(core, task, job) || setAside(core, { ...task, jobs: [job] }, tokens));
}

/** First without the other jobs' messages, which were its context or shared its audit; then in halves. False if neither is left. */
function narrow(core: Core, task: Task, job: StoredJob): boolean {
  if (!job.isolated) return transition(core, job, restingPhase(job), { isolated: 1 });
  return task.stage === 'extract' && splitBatch(core, job);
}

function eachJob(core: Core, task: Task, change: (job: StoredJob) => unknown): void {
  core.db.transaction(() => task.jobs.filter((job) => isUnchanged(core.db, job)).forEach(change));
}
