import type { Core } from '../core/core.ts';
import { markFailed, splitBatch } from '../jobs/failures.ts';
import { firstMessageOf, isUnchanged, restingPhase, transition } from '../jobs/jobs.ts';
import type { ModelReply } from '../observer/call/model.ts';
import type { Task } from '../pipeline/task.ts';

/** Moves a task's jobs on by how its call ended. True if the reply was stored. */
export function settle(core: Core, task: Task, reply: ModelReply): boolean {
  return core.db.transaction(() => {
    const reason = reply.ok ? task.accept(reply.text) : reply.reason;
    if (reason === undefined) return true;
    const fault = reply.ok ? 'reply' : reply.fault;
    for (const job of task.jobs.filter((held) => isUnchanged(core.db, held))) {
      // It goes to the back, so that the next probe tries another job.
      if (fault === 'provider') transition(core, job, restingPhase(job));
      // The fault may lie with another job, whose messages were this one's context or shared its audit.
      else if (task.jobs.length > 1 || (fault === 'input' && !job.isolated))
        transition(core, job, restingPhase(job), { isolated: 1 });
      else if (!(fault === 'input' && task.stage === 'extract' && splitBatch(core, job))) {
        markFailed(core, firstMessageOf(core.db, job.id), reason, reply.text);
      }
    }
    return false;
  });
}
