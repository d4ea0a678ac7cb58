import { EventEmitter } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import type { Topic, WorkerEvents } from '../contract/events.ts';
import type { KeyProvider } from '../contract/host.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import type { Settings, SettingsPatch } from '../contract/settings.ts';
import type { Db } from '../db/db.ts';
import { lockFolder } from '../db/lock.ts';
import { openDb } from '../db/open.ts';
import { systemClock, type Clock } from './clock.ts';
import { fileLog, type Log } from './log.ts';
import { pathsFor, type Env, type Paths } from './paths.ts';
import { readSettings, writeSettings } from './settings.ts';

/** The API keys saved in the app. */
export type Keys = Partial<Record<KeyProvider, string>>;

export interface CoreOptions {
  env: Env;
  /** Whether to take the data folder's lock, which anything that ingests or runs jobs must hold. */
  lock: boolean;
  clock?: Clock;
  keys?: Keys;
}

interface CoreEvents {
  changed: [topics: ReadonlySet<Topic>];
  summaryStoredEvent: [WorkerEvents['summaryStoredEvent']];
}

/** What every feature stands on: the store, the settings, the clock, the log and word of changes. */
export class Core {
  readonly env: Env;
  readonly paths: Paths;
  readonly clock: Clock;
  readonly log: Log;
  readonly db: Db;
  readonly events = new EventEmitter<CoreEvents>().setMaxListeners(0);
  readonly problems = new Map<string, string>();
  /** Replaced, never changed in place. Read it at the moment of use. */
  settings: Settings;
  keys: Keys;
  /** The proxy of the desktop's settings, for downloads. Only the app knows it. */
  systemProxy: string | undefined;
  readonly #unlock: (() => void) | undefined;
  #topics = new Set<Topic>();

  constructor({ env, lock, clock = systemClock, keys = {} }: CoreOptions) {
    this.env = env;
    this.paths = pathsFor(env);
    this.clock = { now: () => clock.now(), after: (ms, callback) => clock.after(ms, () => this.unattended(callback)) };
    this.keys = keys;
    makeDataFolder(this.paths.data);
    this.settings = readSettings(this.paths.settings);
    this.log = fileLog(this.paths.logs, () => this.settings.logLevel);
    this.#unlock = lock ? lockFolder(this.paths.lock) : undefined;
    try {
      this.db = openDb(this.paths);
    } catch (error) {
      this.#unlock?.();
      throw error;
    }
  }

  /** Safe inside a transaction: listeners hear of it on a later turn of the event loop, so after the commit. */
  changed(...topics: Topic[]): void {
    if (this.#topics.size === 0) setImmediate(() => this.#announce());
    for (const topic of topics) this.#topics.add(topic);
  }

  /** Returns the function that unsubscribes. */
  onChange(topics: Topic[], listener: () => void): () => void {
    const filter = (changed: ReadonlySet<Topic>): void => {
      if (topics.some((topic) => changed.has(topic))) this.unattended(listener);
    };
    this.events.on('changed', filter);
    return () => this.events.off('changed', filter);
  }

  /** Shows the user a problem until the same key is reported with null. */
  report(key: string, message: string | null): void {
    if (message === (this.problems.get(key) ?? null)) return;
    if (message === null) this.problems.delete(key);
    else this.problems.set(key, message);
    this.changed('status');
  }

  /**
   * For work that has no caller to tell, such as a timer's or a listener's. A storage fault ends the work and is shown
   * as a problem, until an event is stored again.
   */
  unattended(work: () => void): void {
    try {
      work();
    } catch (error) {
      const fault = this.db.storageFault(error);
      if (!fault) throw error;
      this.report('database', fault);
    }
  }

  /** Words an error for the user. A bug is logged, and a storage fault is also shown as a problem. */
  explain(error: unknown): string {
    const fault = this.db.storageFault(error);
    if (fault) this.report('database', fault);
    else if (!(error instanceof Refusal)) this.log.bug(error);
    return fault ?? reasonOf(error);
  }

  updateSettings(patch: SettingsPatch): Settings {
    this.settings = writeSettings(this.paths.settings, patch);
    this.changed('settings');
    return this.settings;
  }

  close(): void {
    this.events.removeAllListeners();
    this.db.close();
    this.#unlock?.();
  }

  #announce(): void {
    const topics = this.#topics;
    this.#topics = new Set();
    this.events.emit('changed', topics);
  }
}

function makeDataFolder(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
  } catch (error) {
    throw new Refusal(`The data folder ${home} cannot be used: ${reasonOf(error)}`, { cause: error });
  }
}
