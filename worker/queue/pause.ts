import type { Pause } from '../contract/status.ts';
import { MINUTE, SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { oneLine } from '../core/text.ts';

const FIRST_WAIT = 2 * SECOND;
const LONGEST_WAIT = 5 * MINUTE;

/** Why the queue is paused, and when it probes next. It is not stored: a new launch finds out for itself. */
export class QueuePause {
  current: Pause | null = null;
  readonly #core: Core;
  #wait = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  get isWaiting(): boolean {
    return this.current !== null && this.#core.clock.now() < this.current.retryAt;
  }

  /** Without a time, each failed probe doubles the wait. Calls that fail together count as one. */
  begin(cause: Pause['cause'], reason: string, retryAt?: number): void {
    if (this.isWaiting && this.current?.cause === cause) return;
    if (retryAt === undefined) this.#wait = Math.min(this.#wait * 2 || FIRST_WAIT, LONGEST_WAIT);
    this.current = { cause, reason: oneLine(reason, 500), retryAt: retryAt ?? this.#core.clock.now() + this.#wait };
    this.#core.log.warn('queue paused', { cause });
    this.#core.changed('status');
  }

  /** Ends the pause, or only a pause with this cause. */
  end(cause = this.current?.cause): void {
    if (!this.current || this.current.cause !== cause) return;
    this.current = null;
    // A full disk is probed by going on, which proves nothing, so its waits keep growing.
    if (cause !== 'storage') this.#wait = 0;
    this.#core.log.info('queue resumed');
    this.#core.changed('status');
  }

  probeNow(): void {
    if (this.current) this.current = { ...this.current, retryAt: this.#core.clock.now() };
  }
}
