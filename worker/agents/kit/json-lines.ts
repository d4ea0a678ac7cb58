import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Core } from '../../core/core.ts';
import { readBytes, START_BYTES } from '../../core/files.ts';
import { ingestTitle } from '../../ingest/title.ts';
import { redactSecrets } from '../../text/redact.ts';
import type { History, Reading } from './agent.ts';
import { isCompressed, isJsonLines, nameOf, plainSize } from './lines.ts';
import { FINISHED_AFTER, readTranscript, type Position } from './pass.ts';
import type { Context, LineFormat } from './recorder.ts';

interface Cursor {
  /** Nothing before this byte is left to store. */
  offset: number;
  /**
   * How far the lines have been parsed. Null for a file that was there before Cairn and has not grown since. When it
   * grows, its old lines are parsed once to learn its project and private turns, and meanwhile this lags `offset`.
   */
  position: Position | null;
  /** Of the bytes before the offset, to notice that the file was truncated or replaced. */
  checksum: string | null;
  /** The file's stamp when nothing in it was left to read. */
  stamp: string | null;
}

const CHECKED_BYTES = 4096;

/** The reading half of the history of an agent that appends JSON Lines to one file for each conversation. */
export function jsonLinesHistory(format: LineFormat): Omit<History, 'folders' | 'orderOf'> {
  return {
    sourceOf: (path) => (isJsonLines(path) ? path : undefined),
    nameOf,
    recognisesAt(start) {
      for (let from = 0, end; from < start.length; from = end + 1) {
        end = start.indexOf('\n', from);
        if (end === -1) end = start.length;
        const text = start.toString('utf8', from, end).trimStart();
        const found = text.startsWith('{') && format.telltale.exec(text);
        if (found) return from + found.index;
      }
      return undefined;
    },
    async cursorAtEnd(path) {
      const stats = statSync(path);
      const offset = await plainSize({ path, size: stats.size });
      return serialized({ offset, position: null, checksum: checksumOf(path, offset), stamp: stampOf(stats) });
    },
    hasChanged: (path, cursor) => (JSON.parse(cursor) as Cursor).stamp !== stampOf(statSync(path)),
    read: (core, path, reading) => readFrom(core, path, format, reading),
  };
}

/** The time of a file's first line, as a key that puts an original before its forks. */
export function beganAt(path: string): string {
  const start = readBytes(path, 0, START_BYTES);
  const at = start.indexOf('"timestamp"');
  const began = at === -1 ? undefined : /\d{4}-[^"]+/.exec(start.toString('latin1', at, at + 60))?.[0];
  const { mtime, birthtime } = statSync(path);
  return `${began ?? mtime.toISOString()} ${birthtime.toISOString()}`;
}

async function readFrom(core: Core, path: string, format: LineFormat, reading: Reading): Promise<number | undefined> {
  const stats = statSync(path);
  const stamp = stampOf(stats);
  const stored = reading.cursor === undefined ? undefined : (JSON.parse(reading.cursor) as Cursor);
  if (stored?.position && stored.stamp === stamp) return undefined;
  const cursor = stored && stillFits(stored, path, stats.size) ? stored : undefined;
  const skipTo = cursor && cursor.offset > (cursor.position?.offset ?? 0) ? cursor.offset : 0;
  const now = core.clock.now();
  const finishedAt = reading.mayGrow && !isCompressed(path) ? Math.min(stats.mtimeMs, now) + FINISHED_AFTER : now;
  const replyStandsAt = Math.min(stats.mtimeMs, now) + (format.replyStandsAfter ?? Infinity);
  let done = false;
  let context: Context | undefined;
  await readTranscript(
    core,
    { path, format, size: stats.size, mtimeMs: stats.mtimeMs },
    {
      from: cursor?.position ?? undefined,
      skipTo,
      importId: reading.importId,
      signal: reading.signal,
      // History that was just copied here has a new file time, so an import goes by its last line too.
      isFinished: (lastAt) => finishedAt <= now || (reading.importId !== undefined && now - lastAt > FINISHED_AFTER),
      replyStands: replyStandsAt <= now,
      onSlice(position, settled) {
        const offset = Math.max(skipTo, position.offset);
        done = settled;
        ({ context } = position);
        reading.onSlice({
          cursor: () =>
            serialized({ offset, position, checksum: checksumOf(path, offset), stamp: settled ? stamp : null }),
          bytes: position.offset,
        });
      },
    },
  );
  const title = context && !context.subagent && (await format.titleBeside?.(path, context.sessionId));
  if (title && context && !reading.signal.aborted) {
    const { sessionId, at } = context;
    await core.db.nextSlice();
    core.db.unsynced(() => ingestTitle(core, sessionId, { ...title, at }));
  }
  return done ? undefined : Math.min(finishedAt, replyStandsAt > now ? Math.ceil(replyStandsAt) : Infinity);
}

function serialized(cursor: Cursor): string {
  return JSON.stringify(cursor, (key, value: unknown) =>
    key === 'branch' && typeof value === 'string' ? redactSecrets(value) : value,
  );
}

function stillFits({ offset, checksum }: Cursor, path: string, size: number): boolean {
  return isCompressed(path) || (offset <= size && (checksum === null || checksum === checksumOf(path, offset)));
}

function stampOf({ size, mtimeMs, ino }: { size: number; mtimeMs: number; ino: number }): string {
  return `${size} ${mtimeMs} ${ino}`;
}

function checksumOf(path: string, offset: number): string | null {
  if (isCompressed(path)) return null;
  const length = Math.min(offset, CHECKED_BYTES);
  return hash('sha1', Buffer.concat([readBytes(path, 0, length), readBytes(path, offset - length, length)]), 'base64');
}
