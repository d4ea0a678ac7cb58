import type { History } from '../agents/kit/agent.ts';
import { reasonOf } from '../contract/rpc.ts';
import { Backoff } from '../core/backoff.ts';
import type { Core } from '../core/core.ts';
import { hasCode } from '../core/files.ts';
import { pacer } from '../core/slices.ts';
import { whileSubagentsAreUnread } from '../privacy/unread-subagents.ts';
import { loadCursor, readOn, saveCursor } from './cursors.ts';
import { Tree } from './tree.ts';

/** A folder in which an agent writes its history. */
export interface Root {
  path: string;
  history: History;
}

/** Whether it is known which of a root's history was there before Cairn. */
export function isWatchedRoot({ db }: Core, path: string): boolean {
  return Boolean(db.value('SELECT 1 FROM watched_roots WHERE path = ?', path));
}

/** Reads the sources of one root as they change, one at a time. */
export class Follower {
  readonly tree: Tree;
  readonly #core: Core;
  readonly #root: Root;
  readonly #closing = new AbortController();
  readonly #pathsByName = new Map<string, string>();
  readonly #due = new Set<string>();
  /** For each file with an unfinished turn, cancels the timer that ends it. */
  readonly #timers = new Map<string, () => void>();
  /** The files that could not be read, with the reason. */
  readonly #faults = new Map<string, string>();
  readonly #backoff = new Backoff();
  #cancelRetry: (() => void) | undefined;
  #work: Promise<void> | undefined;

  constructor(core: Core, root: Root) {
    this.#core = core;
    this.#root = root;
    this.tree = new Tree(root.path, root.history, {
      onSource: (path) => {
        this.#pathsByName.set(root.history.nameOf(path), path);
        this.#wake(path);
      },
      onError: (error) => core.report(`watch ${root.path}`, `Cannot watch ${root.path}: ${reasonOf(error)}`),
    });
  }

  async start(): Promise<void> {
    await this.#takeStock();
    this.#work = this.#drain();
  }

  /** Notes where the history ends now, for a later start, and reads nothing. */
  async passOverOnly(): Promise<void> {
    await this.#takeStock();
    await this.close();
  }

  /** As in `Watcher`. A source that is not under this root waits for nothing here. */
  async catchUp(name?: string): Promise<void> {
    const path = name === undefined ? undefined : this.#pathsByName.get(name);
    if (path !== undefined) this.#wake(path);
    if (path !== undefined || name === undefined) await this.#work;
  }

  scan(): void {
    this.#core.report(`watch ${this.#root.path}`, null);
    this.tree.scan();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.tree.close();
    await this.#work;
    for (const cancel of [...this.#timers.values(), this.#cancelRetry]) cancel?.();
    this.#core.report(`watch ${this.#root.path}`, null);
    this.#core.report(`read ${this.#root.path}`, null);
  }

  async #takeStock(): Promise<void> {
    // Holds the reading back until the files that were here first have their cursors.
    this.#work = Promise.resolve();
    this.scan();
    if (!isWatchedRoot(this.#core, this.#root.path)) await this.#passOverHistory();
  }

  /** What was written before Cairn first looked is read only by an import. */
  async #passOverHistory(): Promise<void> {
    const { db } = this.#core;
    const { history } = this.#root;
    const cursors = new Map<string, string>();
    await this.#forEach([...this.tree.sources], async (path) => cursors.set(path, await history.cursorAtEnd(path)));
    db.transaction(() => {
      for (const [path, cursor] of cursors) saveCursor(db, history, path, cursor);
      db.sql('INSERT OR IGNORE INTO watched_roots (path) VALUES (?)').run(this.#root.path);
    });
  }

  #wake(path: string): void {
    this.#due.add(path);
    this.#work ??= this.#drain();
  }

  async #drain(): Promise<void> {
    const { history } = this.#root;
    do {
      // A scan reports all of its files before any is read, so that they can be put in order.
      await Promise.resolve();
      const due = [...this.#due];
      this.#due.clear();
      const order = new Map<string, string>();
      await this.#forEach(due, (path) => {
        const cursor = loadCursor(this.#core.db, history, path);
        if (cursor === undefined || history.hasChanged(path, cursor)) order.set(path, history.orderOf(path));
      });
      const changed = [...order].sort(([, a], [, b]) => (a < b ? -1 : 1)).map(([path]) => path);
      const readAll = (): Promise<void> =>
        this.#forEach(changed, async (path) => {
          const parent = history.parentOf?.(path);
          if (parent && this.tree.sources.has(parent)) await this.#read(parent);
          await this.#read(path);
        });
      await (history.parentOf ? whileSubagentsAreUnread(this.#core, readAll) : readAll());
    } while (this.#due.size > 0 && !this.#closing.signal.aborted);
    this.#work = undefined;
  }

  async #read(path: string): Promise<void> {
    const { clock } = this.#core;
    const finishedAt = await readOn(this.#core, this.#root.history, path, this.#closing.signal);
    this.#timers.get(path)?.();
    this.#timers.delete(path);
    if (finishedAt === undefined) return;
    const cancel = clock.after(Math.max(0, finishedAt - clock.now()), () => this.#wake(path));
    this.#timers.set(path, cancel);
  }

  /** No event says that a full disk has room again or that a lock is gone, and the file may never change again. */
  #retrySoon(): void {
    this.#cancelRetry ??= this.#core.clock.after(this.#backoff.next(), () => {
      this.#cancelRetry = undefined;
      for (const path of this.#faults.keys()) this.#wake(path);
    });
  }

  /** A file that cannot be read is shown, costs no other file, and is tried again at its next change or scan. */
  async #forEach(paths: string[], work: (path: string) => unknown): Promise<void> {
    const pace = pacer(this.#core.db);
    for (const path of paths) {
      if (this.#closing.signal.aborted) return;
      try {
        await work(path);
        this.#faults.delete(path);
      } catch (error) {
        const storageFault = this.#core.db.storageFault(error);
        if (hasCode(error, 'ENOENT')) this.#faults.delete(path);
        else this.#faults.set(path, `Cannot read ${path}: ${storageFault ?? reasonOf(error)}`);
        if (storageFault || (error instanceof Error && hasCode(error.cause, 'SQLITE_BUSY'))) this.#retrySoon();
      }
      await pace();
    }
    if (this.#faults.size === 0) this.#backoff.reset();
    const [first = null] = this.#faults.values();
    const more = this.#faults.size > 1 ? ` (and ${this.#faults.size - 1} more)` : '';
    this.#core.report(`read ${this.#root.path}`, first && first + more);
  }
}
