import { EventEmitter, once } from 'node:events';
import type { WorkerState } from '../worker/contract/host.ts';
import type { requests } from '../worker/contract/requests.ts';
import { reasonOf, type Requester } from '../worker/contract/rpc.ts';
import { MINUTE, type Clock } from '../worker/core/clock.ts';
import type { Keys } from '../worker/core/core.ts';
import type { Log } from '../worker/core/log.ts';
import { pathsFor, type Env } from '../worker/core/paths.ts';
import { withdrawEndpoint } from '../worker/core/endpoint.ts';
import type { WorkerEvent } from './thread-messages.ts';
import { WorkerThread, type ThreadEnd } from './worker-thread.ts';

/** Five restarts: as many as it takes for a job that crashes the worker to be failed and left out. */
const RESTART_DELAYS_MS = [250, 500, 1000, 2000, 4000];

/** A worker that ran this long starts the count of crashes over. */
const STABLE_MS = 10 * MINUTE;

interface HostOptions {
  script: string;
  env: Env;
  clock: Clock;
  log: Log;
  /** The thread cannot be ended, and holds the data folder until the process is gone. */
  onStuck(): void;
}

/** Keeps a worker running on a thread, and knows what to say when there is none. */
export class WorkerHost extends EventEmitter<{ state: []; event: [WorkerEvent] }> {
  state: WorkerState = { state: 'starting' };
  readonly #options: HostOptions;
  #thread: WorkerThread | undefined;
  #keys: Keys | undefined;
  #proxy: string | undefined;
  #crashes = 0;
  #cancelRestart: (() => void) | undefined;
  #restarting: Promise<void> | undefined;
  #closed = false;

  constructor(options: HostOptions) {
    super();
    // Every request that comes during a restart waits for the next state.
    this.setMaxListeners(0);
    this.#options = options;
    this.#start();
  }

  /** Waits for a worker that is on its way. */
  readonly request: Requester<typeof requests> = async (name, args) => {
    await this.#settled();
    if (this.#thread) return this.#thread.request(name, args) as Promise<never>;
    return { ok: false, reason: 'reason' in this.state ? this.state.reason : 'Cairn is quitting.' };
  };

  /** The first worker starts only once it has been given these. */
  setKeys(keys: Keys): void {
    this.#keys = keys;
    this.#thread?.post({ type: 'keys', keys });
  }

  setProxy(address: string | undefined): void {
    this.#proxy = address;
    this.#thread?.post({ type: 'proxy', address });
  }

  rescan(): void {
    this.#thread?.post({ type: 'rescan' });
  }

  /** Resolves once the new worker runs, or has said why it cannot. */
  async restart(): Promise<void> {
    this.#restarting ??= this.#replaceThread().finally(() => (this.#restarting = undefined));
    await this.#restarting;
    await this.#settled();
  }

  /** False if the thread is stuck. */
  close(): Promise<boolean> {
    this.#closed = true;
    return this.#endThread();
  }

  async #replaceThread(): Promise<void> {
    this.#crashes = 0;
    this.#become({ state: 'starting' });
    const ended = await this.#endThread();
    if (this.#closed) return;
    if (ended) this.#start();
    else this.#options.onStuck();
  }

  async #endThread(): Promise<boolean> {
    this.#cancelRestart?.();
    const ended = (await this.#thread?.close()) ?? true;
    if (!ended) withdrawEndpoint(pathsFor(this.#options.env));
    return ended;
  }

  #start(): void {
    const { script, clock, env } = this.#options;
    const startedAt = clock.now();
    this.#thread = new WorkerThread({
      script,
      env,
      clock,
      onStarted: () => this.#become({ state: 'running' }),
      onEvent: (event) => this.emit('event', event),
      onEnd: (end) => {
        this.#thread = undefined;
        // The process lives on, so hooks would otherwise keep posting to a port that anyone can take.
        if (end.cause !== 'refused') withdrawEndpoint(pathsFor(env));
        if (clock.now() - startedAt >= STABLE_MS) this.#crashes = 0;
        this.#ended(end);
      },
    });
    if (this.#keys) this.setKeys(this.#keys);
    if (this.#proxy) this.setProxy(this.#proxy);
  }

  #ended(end: ThreadEnd): void {
    if (end.cause === 'closed') return;
    if (end.cause === 'refused') return this.#become({ state: end.locked ? 'locked' : 'stopped', reason: end.reason });

    this.#options.log.bug(end.error);
    const cause = reasonOf(end.error);
    const delay = RESTART_DELAYS_MS[this.#crashes++];
    if (delay === undefined) {
      return this.#become({ state: 'stopped', reason: `The worker crashed ${this.#crashes} times in a row: ${cause}` });
    }
    this.#cancelRestart = this.#options.clock.after(delay, () => this.#start());
    this.#become({ state: 'restarting', reason: `The worker crashed: ${cause}` });
  }

  #become(state: WorkerState): void {
    this.state = state;
    this.emit('state');
  }

  async #settled(): Promise<void> {
    while (this.state.state === 'starting' || this.state.state === 'restarting') await once(this, 'state');
  }
}
