import { Worker } from 'node:worker_threads';
import type { RequestName } from '../worker/contract/requests.ts';
import type { Reply } from '../worker/contract/rpc.ts';
import { SECOND, type Clock } from '../worker/core/clock.ts';
import type { Env } from '../worker/core/paths.ts';
import type { FromThread, ToThread, WorkerEvent } from './thread-messages.ts';

/** Together they keep Quit under six seconds. */
const CLOSE_MS = 3 * SECOND;
const TERMINATE_MS = 1.5 * SECOND;

export type ThreadEnd =
  { cause: 'closed' } | { cause: 'refused'; locked: boolean; reason: string } | { cause: 'crashed'; error: unknown };

interface ThreadOptions {
  script: string;
  env: Env;
  clock: Clock;
  onStarted(): void;
  onEvent(event: WorkerEvent): void;
  onEnd(end: ThreadEnd): void;
}

/** One run of the worker, from the start of its thread to the end. */
export class WorkerThread {
  readonly #thread: Worker;
  readonly #clock: Clock;
  readonly #waiting = new Map<number, (reply: Reply<unknown>) => void>();
  #lastId = 0;
  #end: ThreadEnd | undefined;

  constructor(options: ThreadOptions) {
    this.#clock = options.clock;
    this.#thread = new Worker(options.script, { env: options.env })
      .on('message', (message: FromThread) => this.#receive(message, options))
      .on('error', (error) => (this.#end ??= { cause: 'crashed', error }))
      .on('exit', (code) => {
        const end = this.#end ?? { cause: 'crashed', error: new Error(`Its thread exited with code ${code}.`) };
        const reason = end.cause === 'refused' ? end.reason : 'The worker stopped before it could answer.';
        options.onEnd(end);
        for (const answer of this.#waiting.values()) answer({ ok: false, reason });
      });
  }

  post(message: ToThread): void {
    this.#thread.postMessage(message);
  }

  request(name: RequestName, args: unknown): Promise<Reply<unknown>> {
    const id = ++this.#lastId;
    return new Promise((answer) => {
      this.post({ type: 'request', id, name, args });
      this.#waiting.set(id, answer);
    });
  }

  /** Asks, then terminates. False if the thread is stuck in native code, where only the end of the process stops it. */
  async close(): Promise<boolean> {
    this.#end = { cause: 'closed' };
    this.post({ type: 'close' });
    if (await this.#exitsWithin(CLOSE_MS)) return true;
    void this.#thread.terminate();
    return this.#exitsWithin(TERMINATE_MS);
  }

  #exitsWithin(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = this.#clock.after(ms, () => resolve(false));
      this.#thread.once('exit', () => {
        cancel();
        resolve(true);
      });
    });
  }

  #receive(message: FromThread, options: ThreadOptions): void {
    switch (message.type) {
      case 'started':
        if (!this.#end) options.onStarted();
        break;
      case 'refused':
        this.#end ??= { cause: 'refused', locked: message.locked, reason: message.reason };
        break;
      case 'reply':
        this.#waiting.get(message.id)?.(message.reply);
        this.#waiting.delete(message.id);
        break;
      case 'event':
        options.onEvent(message);
    }
  }
}
