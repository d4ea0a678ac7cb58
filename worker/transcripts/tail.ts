import { statSync } from 'node:fs';
import type { Core } from '../core/core.ts';
import { checksumOf, cursorOfNamesake, loadCursor, saveCursor, stampOf, type Cursor } from './cursors.ts';
import { isCompressed, plainSize } from './lines.ts';
import { FINISHED_AFTER, readTranscript, type Transcript } from './reader.ts';

/** The cursor of a file whose history is to be left where it is. */
export async function cursorAtEnd(path: string): Promise<Cursor> {
  const stats = statSync(path);
  const offset = await plainSize({ path, size: stats.size });
  return { offset, position: null, checksum: checksumOf(path, offset), stamp: stampOf(stats) };
}

export function hasChanged(core: Core, path: string): boolean {
  return loadCursor(core.db, path)?.stamp !== stampOf(statSync(path));
}

/**
 * Reads what is new in a file. If its last turn or line is unfinished, gives the time at which, if it stays
 * silent, the file counts as finished and should be read once more.
 */
export async function tail(
  core: Core,
  { path, agent }: Pick<Transcript, 'path' | 'agent'>,
  signal: AbortSignal,
): Promise<number | undefined> {
  const stats = statSync(path);
  const stored = loadCursor(core.db, path) ?? cursorOfNamesake(core.db, path);
  const stamp = stampOf(stats);
  if (stored?.position && stored.stamp === stamp) return undefined;
  const cursor = stored && stillFits(stored, path, stats.size) ? stored : undefined;
  // A file that predates the watcher may have been in a private turn, or have started in another folder.
  const skipTo = cursor && cursor.offset > (cursor.position?.offset ?? 0) ? cursor.offset : 0;
  const now = core.clock.now();
  const finishedAt = isCompressed(path) ? now : Math.min(stats.mtimeMs, now) + FINISHED_AFTER;

  let done = false;
  await readTranscript(
    core,
    { path, agent, size: stats.size, mtimeMs: stats.mtimeMs },
    {
      from: cursor?.position ?? undefined,
      skipTo,
      signal,
      isFinished: () => finishedAt <= now,
      onSlice(position, settled) {
        const offset = Math.max(skipTo, position.offset);
        saveCursor(core.db, path, {
          offset,
          position,
          checksum: checksumOf(path, offset),
          stamp: settled ? stamp : null,
        });
        done = settled;
      },
    },
  );
  return done ? undefined : finishedAt;
}

function stillFits({ offset, checksum }: Cursor, path: string, size: number): boolean {
  return isCompressed(path) || (offset <= size && (checksum === null || checksum === checksumOf(path, offset)));
}
