import { statSync, type FSWatcher } from 'node:fs';

/** Each watch costs a descriptor. */
const MOST = 32;

/**
 * On macOS a folder's watch (FSEvents) reports a write only when the file is closed, and Codex and OpenCode keep theirs
 * open. A watch on the file itself (kqueue) reports each write, so the files that were written last get one.
 */
export class FileWatches {
  readonly #needed: boolean;
  readonly #watch: (path: string) => FSWatcher;
  readonly #watched = new Map<string, { watcher: FSWatcher; ino: number; writtenAt: number }>();

  constructor(platform: NodeJS.Platform, watch: (path: string) => FSWatcher) {
    this.#needed = platform === 'darwin';
    this.#watch = watch;
  }

  /** A file was found or written. */
  note(path: string): void {
    if (!this.#needed) return;
    const { ino, mtimeMs: writtenAt } = statSync(path);
    const known = this.#watched.get(path);
    if (known?.ino === ino) return void (known.writtenAt = writtenAt);
    // A watch stays with a file that was replaced.
    this.#drop(path);
    const [oldest] = [...this.#watched].sort(([, one], [, other]) => one.writtenAt - other.writtenAt);
    if (oldest && this.#watched.size >= MOST) {
      if (oldest[1].writtenAt > writtenAt) return;
      this.#drop(oldest[0]);
    }
    this.#watched.set(path, { watcher: this.#watch(path), ino, writtenAt });
  }

  close(): void {
    for (const path of this.#watched.keys()) this.#drop(path);
  }

  #drop(path: string): void {
    this.#watched.get(path)?.watcher.close();
    this.#watched.delete(path);
  }
}
