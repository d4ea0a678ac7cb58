import type { Core } from '../core/core.ts';
import { runSlice } from '../core/slices.ts';
import { savedCandidates } from '../pipeline/extract.ts';
import { mergeUnaudited, runLocally } from '../pipeline/local.ts';
import { type StoredJob } from '../jobs/jobs.ts';
import { MODEL_QUEUES, nextQueued, nextWaiting } from '../jobs/next.ts';

/** Other background work goes first this often, so that an import's jobs share a commit. With none, it takes no time. */
const GATHERING_TURNS = 10;

/** Runs `work`. If that throws, `culprit` names the job that was at fault. */
type Guard = (work: () => void, culprit?: () => StoredJob | undefined) => void;

/** Runs the jobs that need no model, in slices. Each is begun and ended in one transaction, so none holds a permit. */
export class LocalRunner {
  readonly #core: Core;
  readonly #guard: Guard;
  #running = false;
  #closed = false;

  constructor(core: Core, guard: Guard) {
    this.#core = core;
    this.#guard = guard;
  }

  wake(): void {
    if (this.#running || !this.#next()) return;
    this.#running = true;
    void this.#run();
  }

  close(): void {
    this.#closed = true;
  }

  async #run(): Promise<void> {
    const { db } = this.#core;
    for (let turn = 0; turn < GATHERING_TURNS; turn++) await db.nextSlice();
    while (!this.#closed && this.#slice()) await db.nextSlice();
    this.#running = false;
  }

  /** True if it ran out of time with jobs left. */
  #slice(): boolean {
    const core = this.#core;
    let job: StoredJob | undefined;
    let more = false;
    const step = (): boolean => {
      job = this.#next();
      if (job?.phase === 'waiting') mergeUnaudited(core, job, savedCandidates(job));
      else if (job) runLocally(core, job);
      return job !== undefined;
    };
    this.#guard(
      () => (more = runSlice(core.db, step)),
      () => job,
    );
    return more;
  }

  #next(): StoredJob | undefined {
    const queues = [...(this.#core.settings.observer.kind === 'local' ? MODEL_QUEUES : []), 'local' as const];
    return nextWaiting(this.#core, queues) ?? nextQueued(this.#core, queues);
  }
}
