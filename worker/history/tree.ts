import { readdirSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { History } from '../agents/kit/agent.ts';
import { hasCode, statIfAny } from '../core/files.ts';
import { FileWatches } from './file-watches.ts';

/**
 * On Linux, Node imitates a recursive watch with one inotify watch for each file, lists a folder again at every write
 * in it, and goes deaf to a file that was replaced. One plain watch for each folder has none of that.
 */
const RECURSIVE = process.platform !== 'linux';

interface Listener {
  /** A source was found, written or removed. */
  onSource(path: string): void;
  onError(error: unknown): void;
}

function mayHoldHistory(history: History, root: string, folder: string): boolean {
  return folder === root || (history.mayHoldHistory?.(relative(root, folder).split(sep)) ?? true);
}

/** The sources of history under one root, which need not exist yet. */
export class Tree {
  readonly root: string;
  readonly sources = new Set<string>();
  readonly #history: History;
  readonly #listener: Listener;
  readonly #watches = new Map<string, FSWatcher>();
  /** On the nearest folder above the root that exists, to see the root come and go. */
  #above: FSWatcher | undefined;

  readonly #files: FileWatches;

  constructor(root: string, history: History, listener: Listener, platform = process.platform) {
    this.#files = new FileWatches(platform, (path) =>
      watch(path, () => this.#guarded(() => this.#visit(path, false))).on('error', (error) => listener.onError(error)),
    );
    this.#history = history;
    this.root = root;
    this.#listener = listener;
  }

  get watching(): boolean {
    return this.#watches.has(this.root);
  }

  /** Watches first and lists second, so that nothing falls between the two. */
  scan(): void {
    this.close();
    this.#guarded(() => this.#watchAbove());
    this.#guarded(() => this.#visit(this.root));
  }

  close(): void {
    this.#above?.close();
    this.#files.close();
    for (const watcher of this.#watches.values()) watcher.close();
    this.#watches.clear();
    this.sources.clear();
  }

  #watchAbove(): void {
    let child = this.root;
    while (!statIfAny(dirname(child)) && dirname(child) !== child) child = dirname(child);
    const names = [basename(child), basename(dirname(child))];
    this.#above = this.#watch(dirname(child), false, (name, event) => {
      if (event === 'rename' && names.includes(name)) this.scan();
    });
    // The next folder down may have been made just before the watch began.
    if (child !== this.root && statIfAny(child)) this.scan();
  }

  #visit(path: string, replaced = true): void {
    if (this.#history.ignores?.(basename(path))) return;
    const stats = statIfAny(path);
    if (stats?.isFile()) return this.#found(path);
    if (this.sources.delete(path)) this.#listener.onSource(path);
    if (!replaced) return;
    this.#forget(path);
    if (stats?.isDirectory()) this.#enter(path, new Set());
  }

  #enter(folder: string, above: Set<string>): void {
    if (!mayHoldHistory(this.#history, this.root, folder)) return;
    const { dev, ino } = statSync(folder);
    // A link may lead back to a folder that holds it.
    if (above.has(`${dev} ${ino}`)) return;
    if (!RECURSIVE || folder === this.root) {
      this.#guarded(() => {
        const watcher = this.#watch(folder, RECURSIVE, (name, event) =>
          this.#visit(join(folder, name), event === 'rename'),
        );
        this.#watches.set(folder, watcher);
      });
    }
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (this.#history.ignores?.(entry.name)) continue;
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? statIfAny(path) : entry;
      if (target?.isFile()) this.#found(path);
      else if (target?.isDirectory()) this.#guarded(() => this.#enter(path, new Set(above).add(`${dev} ${ino}`)));
    }
  }

  #found(path: string): void {
    const source = this.#history.sourceOf(path);
    if (source === undefined || !mayHoldHistory(this.#history, this.root, dirname(path))) return;
    this.sources.add(source);
    this.#guarded(() => this.#files.note(path));
    this.#listener.onSource(source);
  }

  /** A watch follows its folder, so one whose folder was moved or removed no longer stands for this path. */
  #forget(folder: string): void {
    if (!this.#watches.has(folder)) return;
    for (const [path, watcher] of this.#watches) {
      if (path !== folder && !path.startsWith(folder + sep)) continue;
      watcher.close();
      this.#watches.delete(path);
    }
    for (const path of this.sources) if (path.startsWith(folder + sep)) this.sources.delete(path);
  }

  #watch(folder: string, recursive: boolean, onEvent: (name: string, event: string) => void): FSWatcher {
    // An event without a name means that the system dropped some.
    return watch(folder, { recursive }, (event, name) =>
      this.#guarded(() => (name === null ? this.scan() : onEvent(name, event))),
    ).on('error', (error) => this.#listener.onError(error));
  }

  /** What vanishes meanwhile needs no watching. Any other error is shown, and costs only its own folder. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.#listener.onError(error);
    }
  }
}

/** The sources that are under a root now. A folder that cannot be listed is given too, for the reader to report. */
export function sourcesUnder(root: string, history: History, path = root): string[] {
  if (!statIfAny(path)?.isDirectory()) return history.sourceOf(path) === path ? [path] : [];
  if (!mayHoldHistory(history, root, path)) return [];
  try {
    return readdirSync(path).flatMap((name) => sourcesUnder(root, history, join(path, name)));
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) return [path];
    throw error;
  }
}
