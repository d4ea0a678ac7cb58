import { reasonOf } from '../contract/rpc.ts';
import { Backoff } from '../core/backoff.ts';
import { SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';

/** Changes gather for this long, so that a burst is indexed in a few commits. */
export const GATHER_MS = SECOND / 4;

/** Background work that runs shortly after it is woken, and never twice at once. A failure is shown until a run succeeds. */
export class IndexingTask {
  readonly #core: Core;
  readonly #name: string;
  readonly #work: () => Promise<void>;
  readonly #backoff = new Backoff();
  #cancel: (() => void) | undefined;
  #runs = Promise.resolve();
  #waiting = false;
  #closed = false;

  constructor(core: Core, name: string, work: () => Promise<void>) {
    this.#core = core;
    this.#name = name;
    this.#work = work;
  }

  wake(ms = GATHER_MS): void {
    if (this.#waiting || this.#closed) return;
    this.#waiting = true;
    this.#cancel = this.#core.clock.after(ms, () => {
      this.#runs = this.#runs.then(() => this.#run());
    });
  }

  report(error: unknown): void {
    this.#core.report(
      this.#name,
      `The ${this.#name} is not up to date. ${this.#core.db.storageFault(error) ?? reasonOf(error)}`,
    );
  }

  /** Resolves when the work has returned, which its owner must bring about. */
  async close(): Promise<void> {
    this.#cancel?.();
    this.#closed = true;
    await this.#runs;
  }

  async #run(): Promise<void> {
    this.#waiting = false;
    try {
      await this.#work();
      this.#core.report(this.#name, null);
      this.#backoff.reset();
    } catch (error) {
      if (this.#core.db.storageFault(error)) this.wake(this.#backoff.next());
      else this.#core.log.bug(error);
      this.report(error);
    }
  }
}
