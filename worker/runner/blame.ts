import { HOUR } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Failure } from '../observer/call/failure.ts';
import type { ModelReply } from '../observer/call/model.ts';
import type { Task } from '../pipeline/task.ts';
import type { ModelCall } from './call.ts';
import { charge, putBack } from './outcome.ts';
import type { QueuePause } from './pause.ts';
import { LONG_TASK, PING, SHORT_TASK, WHOLE_JOB, type Trial } from './trials.ts';

/** When this many different jobs are charged and none succeeds between them, the set-up is in doubt after all. */
const CHARGED_IN_A_ROW = 12;

export interface DueTrial {
  trial: Trial;
  /** Of the failure that called for it. */
  reason: string;
}

/**
 * Decides whether a job or the set-up is to blame for a failed call. An error's words often do not tell: a 500 may be
 * an outage or one bad input, and "too long" may be a context that is too small for anything. So the job is put back,
 * and a trial call follows. If that passes, the job is charged. If it fails too, the queue pauses until one passes.
 */
export class Blame {
  /** It must pass before another job starts. */
  due: DueTrial | undefined;
  /** The jobs that the provider has turned away during this pause. Others are tried before them. */
  readonly turnedAway = new Set<number>();
  readonly #core: Core;
  readonly #pause: QueuePause;
  /** What awaits the trial. Undefined once a trial has failed, which clears them all. */
  #suspects: [Task, Failure][] | undefined;
  /** The jobs that were charged since the last success. */
  readonly #charged = new Set<number>();
  /** Whether the model has shown that it can take a job of ordinary size. */
  #hasRoom = false;

  constructor(core: Core, pause: QueuePause) {
    this.#core = core;
    this.#pause = pause;
  }

  jobSucceeded(): void {
    this.#charged.clear();
    this.#resume();
  }

  jobFailed(task: Task, failure: Failure, call: ModelCall): void {
    const { fault, reason } = failure;
    if (fault === 'reply' || (fault === 'input' && this.#hasRoom)) return this.#charge([[task, failure]]);
    putBack(this.#core, task);
    // A lost or silent connection is shown at once, since its trial may take as long to fail.
    if (fault === 'provider' || (fault === 'unclear' && !call.isCounted)) this.#beginPause(reason);
    if (fault === 'provider') return task.jobs.forEach(({ id }) => this.turnedAway.add(id));

    const trial = trialAfter(failure, call);
    if (!this.due) [this.due, this.#suspects] = [{ trial, reason }, []];
    // One trial answers one question. A job that raises another is simply tried again.
    if (this.due.trial === trial) this.#suspects?.push([task, failure]);
  }

  trialEnded(trial: Trial, reply: ModelReply, call: ModelCall): void {
    const failure = trial.failureOf(reply);
    const suspects = this.#suspects ?? [];
    this.#suspects = undefined;
    if (failure) {
      const next = trial === WHOLE_JOB || failure.fault === 'provider' ? trial : trialAfter(failure, call);
      this.due = { trial: next, reason: failure.reason };
      // Repeated every few minutes, a trial that is paid for would use up the cap.
      const isCostly = next !== PING && (!call.isCounted || call.usage?.input !== 0);
      return this.#beginPause(failure.reason, isCostly ? this.#core.clock.now() + HOUR : undefined);
    }
    this.due = undefined;
    this.#hasRoom ||= trial === LONG_TASK;
    if (trial === WHOLE_JOB) this.#charged.clear();
    this.#charge(suspects);
  }

  /** The set-up has changed, or no work is left, so what was learned no longer counts. */
  reset(): void {
    this.due = this.#suspects = undefined;
    this.#hasRoom = false;
    this.jobSucceeded();
  }

  #charge(failed: [Task, Failure][]): void {
    for (const [task, failure] of failed) {
      charge(this.#core, task, failure);
      this.#charged.add(task.jobs[0]?.id ?? 0);
      if (this.#charged.size >= CHARGED_IN_A_ROW) this.due ??= { trial: WHOLE_JOB, reason: failure.reason };
    }
    this.#resume();
  }

  #beginPause(reason: string, retryAt?: number): void {
    // A server that was down may come back with another context.
    this.#hasRoom = false;
    this.#pause.begin('provider', reason, { retryAt });
  }

  #resume(): void {
    if (this.due) return;
    this.turnedAway.clear();
    this.#pause.end('provider');
  }
}

function trialAfter({ fault }: Failure, call: ModelCall): Trial {
  if (fault === 'input') return LONG_TASK;
  return call.isCounted ? SHORT_TASK : PING;
}
