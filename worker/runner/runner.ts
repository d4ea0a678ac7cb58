import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { reasonOf } from '../contract/rpc.ts';
import type { Stage, Usage } from '../contract/usage.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { hastenOverlongWaits } from '../jobs/batches.ts';
import { markFailed, releaseClaims } from '../jobs/failures.ts';
import { firstMessageOf, isUnchanged, transition, type StoredJob } from '../jobs/jobs.ts';
import { hasModelWork, MODEL_QUEUES, nextDueAt, nextQueued, nextWaiting, type Skipping } from '../jobs/next.ts';
import { targetOf, type ModelTarget } from '../observer/call/target.ts';
import { type ModelReply, type Prompt, reservationFor } from '../observer/call/model.ts';
import { withCorrection } from '../observer/task/correction.ts';
import { auditTask } from '../pipeline/audit.ts';
import { extractTask } from '../pipeline/extract.ts';
import { stopIfKeptOut } from '../pipeline/outbound.ts';
import type { Task } from '../pipeline/task.ts';
import { redactionOwed } from '../privacy/redaction-owed.ts';
import { awaitsSubagents } from '../privacy/unread-subagents.ts';
import type { Search } from '../search/search.ts';
import { bookCall } from '../usage/ledger.ts';
import { Blame, type DueTrial } from './blame.ts';
import { BudgetGate } from './budget.ts';
import { ModelCall } from './call.ts';
import { LocalRunner } from './local-runner.ts';
import { accept, putBack } from './outcome.ts';
import { QueuePause } from './pause.ts';
import { PING, promptOf } from './trials.ts';

const EXTRACT_PERMITS = 3;
const STALL_MINUTES = 5;

/** A call that is running. One with no task is a trial. */
interface Running {
  task: Task | undefined;
  call: ModelCall;
  ended: Promise<void>;
}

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
  readonly #budget: BudgetGate;
  readonly #blame: Blame;
  readonly #running = new Set<Running>();
  readonly #subscriptions: (() => void)[];
  #cancelTimer: (() => void) | undefined;
  #target: ModelTarget;
  #fruitlessSince: number | undefined;
  #closed = false;

  /** With `usesModel` false, jobs for a model stay queued. */
  constructor(core: Core, search: Search, { usesModel }: { usesModel: boolean }) {
    this.#core = core;
    this.#search = search;
    this.#usesModel = usesModel;
    this.pause = new QueuePause(core);
    this.#budget = new BudgetGate(core, this.pause);
    this.#blame = new Blame(core, this.pause);
    this.#target = targetOf(core);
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
    this.#budget.lookAgain();
    this.#wake();
  }

  /** What the call that is running for this job has used so far. */
  liveUsage(jobId: number): Usage | undefined {
    for (const { task, call } of this.#running) if (task?.jobs[0]?.id === jobId) return call.usage;
    return undefined;
  }

  /** What the running calls hold of the cap. */
  get reserved(): number {
    return [...this.#running].reduce((sum, { call }) => sum + call.reserved, 0);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#local.close();
    this.#cancelTimer?.();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    const running = [...this.#running];
    for (const { call } of running) call.abort();
    await Promise.all(running.map(({ ended }) => ended));
    this.#guard(() => releaseClaims(this.#core, this.#launch));
  }

  #wake(): void {
    if (this.#closed) return;
    const { db, clock } = this.#core;
    let dueAt = Infinity;
    this.#guard(() => {
      for (const { task, call } of this.#running) if (task?.jobs.every((job) => !isUnchanged(db, job))) call.abort();
      this.#followTarget();
      if (this.pause.current?.cause === 'storage') {
        if (this.pause.isWaiting || this.#running.size > 0) return;
        releaseClaims(this.#core, this.#launch);
        this.pause.end();
      }
      hastenOverlongWaits(this.#core);
      dueAt = nextDueAt(db, clock.now()) ?? Infinity;
      if (redactionOwed(this.#core) === 'rows') return;
      if (!awaitsSubagents(this.#core)) this.#startModelWork();
      this.#local.wake();
    });
    const wakeAt = Math.min(dueAt, (this.pause.isWaiting && this.pause.current?.retryAt) || Infinity);
    this.#cancelTimer?.();
    this.#cancelTimer = wakeAt === Infinity ? undefined : clock.after(wakeAt - clock.now(), () => this.#wake());
  }

  /** Calls to an address, model or key that is no longer chosen end at once, and their jobs start over. */
  #followTarget(): void {
    const target = targetOf(this.#core);
    if (isDeepStrictEqual(target, this.#target)) return;
    this.#target = target;
    for (const { call } of this.#running) call.abort();
    this.#blame.reset();
    for (const { task } of this.#running) if (task) putBack(this.#core, task);
  }

  #startModelWork(): void {
    const core = this.#core;
    const running = (...stages: (Stage | undefined)[]): Running[] =>
      [...this.#running].filter(({ task }) => stages.includes(task?.stage));
    if (!this.#usesModel || this.#target.kind === 'local' || !hasModelWork(core.db)) {
      for (const { call } of running(undefined)) call.abort();
      this.#blame.reset();
      this.pause.end('budget');
      this.#noteProgress(true);
      return;
    }
    const { due } = this.#blame;
    if (due) {
      if (!this.pause.isWaiting && running(undefined).length === 0) this.#startTrial(due);
      return;
    }
    const { room } = this.#budget;
    const { turnedAway: ids } = this.#blame;
    const hasNext = (skipping: Skipping): boolean =>
      Boolean(nextQueued(core, MODEL_QUEUES, skipping) ?? nextWaiting(core, MODEL_QUEUES, skipping));
    if (ids.size > 0 && !hasNext({ room, ids })) ids.clear();
    this.#budget.showSetAside(room, () => this.#running.size === 0 && !hasNext({ room }));

    if (this.#mayCall() && running('audit').length === 0)
      this.#startJob(nextWaiting(core, MODEL_QUEUES, { room, ids }), (job) => auditTask(core, this.#search, job));
    while (this.#mayCall() && running('extract', 'summarize', 'notes').length < EXTRACT_PERMITS) {
      if (!this.#startJob(nextQueued(core, MODEL_QUEUES, { room, ids }), (job) => extractTask(core, job))) break;
    }
  }

  /** A paused queue makes one call at a time, as its probe. */
  #mayCall(): boolean {
    return (
      !this.#budget.waitsForRunning &&
      (this.pause.current === null || (!this.pause.isWaiting && this.#running.size === 0))
    );
  }

  /** True if a call began. A job that moved on without one wakes the runner again, after others have had their turn. */
  #startJob(job: StoredJob | undefined, taskOf: (job: StoredJob) => Task | undefined): boolean {
    const core = this.#core;
    if (!job) return false;
    const before = this.#running.size;
    const start = (): void => {
      const task = core.db.transaction(() => (stopIfKeptOut(core, job) ? undefined : taskOf(job)));
      if (!task) return;
      const prompt = job.replyProblem ? withCorrection(task.prompt, job.replyProblem) : task.prompt;
      if (!this.#budget.admitsJob(task, prompt, this.#running.size)) return;
      this.#fruitlessSince ??= core.clock.now();
      this.#call(task, prompt, (reply, call) => this.#end(task, reply, call));
    };
    this.#guard(start, () => job);
    return this.#running.size > before;
  }

  #startTrial({ trial, reason }: DueTrial): void {
    const prompt = promptOf(trial, this.#core.settings.budget.dailyTokens);
    if (this.#budget.admits(prompt, this.#running.size, trial === PING ? reason : undefined))
      this.#call(undefined, prompt, (reply, call) => {
        this.#blame.trialEnded(trial, reply, call);
        this.#noteProgress(this.pause.current !== null);
      });
  }

  #call(task: Task | undefined, prompt: Prompt, onReply: (reply: ModelReply, call: ModelCall) => void): void {
    const core = this.#core;
    const jobs = task?.jobs ?? [];
    const callId = core.db.transaction(() => {
      for (const job of jobs) this.#claim(job);
      return bookCall(core, task?.stage ?? 'test', reservationFor(prompt), jobs[0]);
    });
    const call = new ModelCall(core, callId, this.#target, prompt);
    const ended = call.reply
      .then((reply) => {
        if (call.usage?.output) for (const other of this.#running) other.call.moveUp();
        if (reply) onReply(reply, call);
      })
      .catch((error: unknown) => this.#onError(error, jobs))
      .finally(() => {
        this.#running.delete(running);
        this.#budget.lookAgain();
        core.changed('activity');
      });
    const running = { task, call, ended };
    this.#running.add(running);
  }

  #claim(job: StoredJob): void {
    const core = this.#core;
    const claim = { claimed_by: this.#launch, started_at: core.clock.now() };
    if (job.phase === 'waiting') transition(core, job, 'auditing', claim);
    else transition(core, job, 'extracting', { ...claim, observer: core.settings.observer.kind });
  }

  #end(task: Task, reply: ModelReply, call: ModelCall): void {
    const failure = reply.ok ? accept(this.#core, task, reply.text) : reply;
    if (failure) this.#blame.jobFailed(task, failure, call);
    else this.#blame.jobSucceeded();
    this.#noteProgress(!failure || this.pause.current !== null);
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
      this.#onError(error, job ? [job] : []);
    }
  }

  /** A bug that one job sets off must fail that job, not stop the queue. A full disk is no job's fault, and pauses it. */
  #onError(error: unknown, jobs: StoredJob[]): void {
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
