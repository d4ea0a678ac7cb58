import type { Pause } from '../contract/status.ts';
import { Backoff } from '../core/backoff.ts';
import type { Core } from '../core/core.ts';
import { oneLine } from '../text/text.ts';

/** Why the queue is paused, and when it probes next. It is not stored: a new launch finds out for itself. */
export class QueuePause {
  current: Pause | null = null;
  readonly #core: Core;
  readonly #backoff = new Backoff();
  #beganAt = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  get isWaiting(): boolean {
    const now = this.#core.clock.now();
    // If the clock was set back, the time to retry means nothing any more.
    return this.current !== null && this.#beganAt <= now && now < this.current.retryAt;
  }

  /** Without a time, each failed probe doubles the wait. Calls that fail together count as one. */
  begin(cause: Pause['cause'], reason: string, { retryAt, neededCap }: Partial<Pause> = {}): void {
    if (this.isWaiting && this.current?.cause === cause && retryAt === undefined) return;
    this.#beganAt = this.#core.clock.now();
    this.current = {
      cause,
      reason: oneLine(reason, 500),
      retryAt: retryAt ?? this.#beganAt + this.#backoff.next(),
      neededCap,
    };
    this.#core.log.warn('queue paused', { cause });
    this.#core.changed('status');
  }

  /** Ends the pause, or only a pause with this cause. */
  end(cause = this.current?.cause): void {
    if (!this.current || this.current.cause !== cause) return;
    this.current = null;
    // A full disk is probed by going on, which proves nothing, so its waits keep growing.
    if (cause !== 'storage') this.#backoff.reset();
    this.#core.log.info('queue resumed');
    this.#core.changed('status');
  }

  probeNow(): void {
    if (this.current) this.current = { ...this.current, retryAt: this.#core.clock.now() };
  }
}
