import { randomUUID } from 'node:crypto';
import { reasonOf } from '../contract/rpc.ts';
import type { Usage } from '../contract/usage.ts';
import { count } from '../contract/wording.ts';
import { MINUTE, startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { hastenOverlongWaits } from '../jobs/batches.ts';
import { markFailed, releaseClaims } from '../jobs/failures.ts';
import { firstMessageOf, isUnchanged, transition, type StoredJob } from '../jobs/jobs.ts';
import { hasModelWork, MODEL_QUEUES, nextDueAt, nextQueued, nextWaiting } from '../jobs/next.ts';
import { reservationFor, type ModelReply } from '../observer/call/model.ts';
import { auditTask } from '../pipeline/audit.ts';
import { extractTask } from '../pipeline/extract.ts';
import type { Task } from '../pipeline/task.ts';
import type { Search } from '../search/search.ts';
import { bookCall, tokensUsedToday } from '../usage/ledger.ts';
import { ModelCall } from './call.ts';
import { LocalRunner } from './local-runner.ts';
import { settle } from './outcome.ts';
import { QueuePause } from './pause.ts';

const EXTRACT_PERMITS = 3;
const STALL_MINUTES = 5;

/**
 * Starts whatever may run, whenever something changes. A permit is simply a place in `#running`, so none can leak,
 * and an audit may start when no other is there. What waits for either is in the database.
 */
export class Runner {
  readonly pause: QueuePause;
  readonly #core: Core;
  readonly #search: Search;
  readonly #usesModel: boolean;
  readonly #local: LocalRunner;
  readonly #launch = randomUUID();
  readonly #running = new Map<Task, { call: ModelCall; ended: Promise<void> }>();
  readonly #subscriptions: (() => void)[];
  #cancelTimer: (() => void) | undefined;
  /** The budget has no room beside the reservations of the running calls. */
  #waitsForReservations = false;
  #fruitlessSince: number | undefined;
  #closed = false;

  /** With `usesModel` false, jobs for a model stay queued. */
  constructor(core: Core, search: Search, { usesModel }: { usesModel: boolean }) {
    this.#core = core;
    this.#search = search;
    this.#usesModel = usesModel;
    this.pause = new QueuePause(core);
    this.#local = new LocalRunner(core, (work, culprit) => this.#guard(work, culprit));
    releaseClaims(core, this.#launch);
    this.#subscriptions = [
      core.onChange(['activity', 'status'], () => this.#wake()),
      core.onChange(['settings'], () => this.probe()),
    ];
    core.changed('activity');
  }

  /** Cuts a pause's wait short. */
  probe(): void {
    this.pause.probeNow();
    this.#waitsForReservations = false;
    this.#wake();
  }

  /** What the call that is running for this job has used so far. */
  liveUsage(jobId: number): Usage | undefined {
    for (const [task, { call }] of this.#running) if (task.jobs[0]?.id === jobId) return call.usage;
    return undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#local.close();
    this.#cancelTimer?.();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    const running = [...this.#running.values()];
    for (const { call } of running) call.abort();
    await Promise.all(running.map(({ ended }) => ended));
    this.#guard(() => releaseClaims(this.#core, this.#launch));
  }

  #wake(): void {
    if (this.#closed) return;
    const { db, clock } = this.#core;
    let dueAt = Infinity;
    this.#guard(() => {
      for (const [task, { call }] of this.#running) if (!task.jobs.some((job) => isUnchanged(db, job))) call.abort();
      if (this.pause.current?.cause === 'storage') {
        if (this.pause.isWaiting || this.#running.size > 0) return;
        releaseClaims(this.#core, this.#launch);
        this.pause.end();
      }
      hastenOverlongWaits(this.#core);
      dueAt = nextDueAt(db, clock.now()) ?? Infinity;
      this.#startModelWork();
      this.#local.wake();
    });
    const wakeAt = Math.min(dueAt, (this.pause.isWaiting && this.pause.current?.retryAt) || Infinity);
    this.#cancelTimer?.();
    this.#cancelTimer = wakeAt === Infinity ? undefined : clock.after(wakeAt - clock.now(), () => this.#wake());
  }

  #startModelWork(): void {
    const core = this.#core;
    if (!this.#usesModel || core.settings.observer.kind === 'local' || !hasModelWork(core.db)) {
      this.pause.end('provider');
      this.pause.end('budget');
      this.#noteProgress(true);
      return;
    }
    const running = (isAudit: boolean): number =>
      [...this.#running.keys()].filter(({ stage }) => (stage === 'audit') === isAudit).length;
    const startNext = (job: StoredJob | undefined, taskOf: (job: StoredJob) => Task | undefined): boolean => {
      if (job)
        this.#guard(
          () => this.#start(core.db.transaction(() => taskOf(job))),
          () => job,
        );
      return job !== undefined;
    };
    if (this.#mayCall() && running(true) === 0)
      startNext(nextWaiting(core, MODEL_QUEUES), (job) => auditTask(core, this.#search, job));
    while (this.#mayCall() && running(false) < EXTRACT_PERMITS) {
      if (!startNext(nextQueued(core, MODEL_QUEUES), (job) => extractTask(core, job))) break;
    }
  }

  /** A paused queue makes one call at a time, as its probe. */
  #mayCall(): boolean {
    return (
      !this.#waitsForReservations &&
      (this.pause.current === null || (!this.pause.isWaiting && this.#running.size === 0))
    );
  }

  #start(task: Task | undefined): void {
    const core = this.#core;
    if (!task) return;
    const reserved = reservationFor(task.prompt);
    if (!this.#fitsBudget(reserved)) return;
    const callId = core.db.transaction(() => {
      for (const job of task.jobs) this.#claim(job);
      return bookCall(core, task.stage, reserved, task.jobs[0]);
    });
    this.#fruitlessSince ??= core.clock.now();
    const call = new ModelCall(core, callId, task.prompt);
    const ended = call.reply
      .then((reply) => reply && this.#end(task, reply))
      .catch((error: unknown) => this.#blame(error, task.jobs))
      .finally(() => {
        this.#running.delete(task);
        this.#waitsForReservations = false;
        core.changed('activity');
      });
    this.#running.set(task, { call, ended });
  }

  #claim(job: StoredJob): void {
    const core = this.#core;
    const claim = { claimed_by: this.#launch, started_at: core.clock.now() };
    if (job.phase === 'waiting') transition(core, job, 'auditing', claim);
    else transition(core, job, 'extracting', { ...claim, observer: core.settings.observer.kind });
  }

  #fitsBudget(reserved: number): boolean {
    const { settings, clock } = this.#core;
    const cap = settings.budget.dailyTokens;
    const fits = tokensUsedToday(this.#core) + reserved <= cap;
    if (fits) this.pause.end('budget');
    else if (this.#running.size > 0) this.#waitsForReservations = true;
    else
      this.pause.begin(
        'budget',
        `The daily budget of ${count(cap)} tokens has no room for the next job`,
        startOfDay(clock.now(), 1),
      );
    return fits;
  }

  #end(task: Task, reply: ModelReply): void {
    const stored = settle(this.#core, task, reply);
    const unavailable = !reply.ok && reply.fault === 'provider';
    if (unavailable) this.pause.begin('provider', reply.reason);
    else this.pause.end('provider');
    this.#noteProgress(stored || unavailable);
  }

  /** Calls that go on for long with neither a result nor a pause to explain it are a stall. */
  #noteProgress(accountedFor: boolean): void {
    const now = this.#core.clock.now();
    if (accountedFor) this.#fruitlessSince = undefined;
    const stalled = now - (this.#fruitlessSince ?? now) >= STALL_MINUTES * MINUTE;
    this.#core.report(
      'stall',
      stalled ? `The observer has stored nothing for over ${STALL_MINUTES} minutes, though it has been trying.` : null,
    );
  }

  #guard(work: () => void, culprit?: () => StoredJob | undefined): void {
    try {
      work();
    } catch (error) {
      const job = culprit?.();
      this.#blame(error, job ? [job] : []);
    }
  }

  /** A bug that one job sets off must fail that job, not stop the queue. A full disk is no job's fault, and pauses it. */
  #blame(error: unknown, jobs: StoredJob[]): void {
    const core = this.#core;
    const fault = core.db.storageFault(error);
    if (fault) return this.pause.begin('storage', fault);
    if (jobs.length === 0) throw error;
    core.log.bug(error);
    this.#guard(() => {
      for (const job of jobs) markFailed(core, firstMessageOf(core.db, job.id), `Unexpected error: ${reasonOf(error)}`);
    });
  }
}
