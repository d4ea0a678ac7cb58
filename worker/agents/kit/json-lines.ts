import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Core } from '../../core/core.ts';
import { readBytes, START_BYTES } from '../../core/files.ts';
import { takeInSlices } from '../../core/slices.ts';
import { redactSecrets } from '../../text/redact.ts';
import type { History, Reading } from './agent.ts';
import { isCompressed, isJsonLines, nameOf, plainSize } from './lines.ts';
import { FINISHED_AFTER, type PassOptions, passOver, type Position, type Reached, type Transcript } from './pass.ts';
import type { LineFormat } from './line-format.ts';
import { cleaningOf, isCurrent, type Step, StepWriter } from './steps.ts';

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
let startBuffer: Buffer<ArrayBuffer> | undefined;

/** The reading half of the history of an agent that appends JSON Lines to one file for each conversation. */
export function jsonLinesHistory(format: LineFormat): Omit<History, 'folders' | 'orderOf'> {
  return {
    sourceOf: (path) => (isJsonLines(path) ? path : undefined),
    nameOf,
    lineFormat: format,
    recognisesAt(start, _, before = start.length) {
      for (let from = 0, end; from < Math.min(start.length, before); from = end + 1) {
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
export function beganAt(
  path: string,
  start = readBytes(path, 0, START_BYTES, (startBuffer ??= Buffer.alloc(START_BYTES))),
): string {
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
  const { importId, signal, mayGrow } = reading;
  const file = { path, format, size: stats.size, mtimeMs: stats.mtimeMs };
  const { wakeAt, ...silence } = silenceOf(file, { now, mayGrow, importing: importId !== undefined });
  const cleaning = cleaningOf(core);
  const writer = new StepWriter(core, { importId, path, format });
  let done = false;
  const take = (step: Step | Reached): void => {
    if (step.kind !== 'reached') return writer.write(step);
    const position = { ...step.position, context: writer.completed(step.position.context) };
    const offset = Math.max(skipTo, position.offset);
    done = step.settled;
    reading.onSlice({
      cursor: () => serialized({ offset, position, checksum: checksumOf(path, offset), stamp: done ? stamp : null }),
      bytes: position.offset,
    });
  };
  const goesOn = (): boolean => !signal.aborted && isCurrent(core, cleaning);
  for await (const steps of passOver(file, { from: cursor?.position ?? undefined, skipTo, cleaning, ...silence })) {
    if (!(await takeInSlices(core.db, steps.values(), take, goesOn)))
      return signal.aborted ? undefined : readFrom(core, path, format, reading);
  }
  return done ? undefined : wakeAt;
}

/** What a file's silence says of its last turn, and when more of it would say more. */
export function silenceOf(
  { path, format, mtimeMs }: Transcript,
  { now, mayGrow, importing }: { now: number; mayGrow: boolean; importing: boolean },
): Pick<PassOptions, 'finishedIfBefore' | 'replyStands'> & { wakeAt: number } {
  const finishedAt = mayGrow && !isCompressed(path) ? Math.min(mtimeMs, now) + FINISHED_AFTER : now;
  const replyStandsAt = Math.min(mtimeMs, now) + (format.replyStandsAfter ?? Infinity);
  return {
    // History that was just copied here has a new file time, so an import goes by its last line too.
    finishedIfBefore: finishedAt <= now ? Infinity : importing ? now - FINISHED_AFTER : -Infinity,
    replyStands: replyStandsAt <= now,
    wakeAt: Math.min(finishedAt, replyStandsAt > now ? Math.ceil(replyStandsAt) : Infinity),
  };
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
