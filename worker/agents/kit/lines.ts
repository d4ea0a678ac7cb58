import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import { readBytes } from '../../core/files.ts';

export const MAX_LINE_BYTES = 64_000_000;
const CHUNK_BYTES = 512 * 1024;
const NEWLINE = 10;

interface File {
  path: string;
  size: number;
  /** Read in place of the file's own bytes. */
  text?: string;
}

export interface Line {
  /** Undefined if there are more than `MAX_LINE_BYTES`. */
  bytes: Buffer | undefined;
  /** The offset that follows it. Undefined for a last line that has no newline yet. */
  end: number | undefined;
}

export function isCompressed(path: string): boolean {
  return /\.zst$/i.test(path);
}

/** A file's lines from `offset` on, a chunk's worth at a time. In a compressed file, offsets count plain bytes. */
export async function* linesOf(file: File, offset: number): AsyncGenerator<{ lines: Line[]; last: boolean }> {
  let lines: Line[] = [];
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer): void => {
    length += part.length;
    if (length > MAX_LINE_BYTES) parts = [];
    else parts.push(part);
  };
  const take = (end: number | undefined): void => {
    lines.push({ bytes: parts.length > 1 ? Buffer.concat(parts) : parts[0], end });
    parts = [];
    length = 0;
  };

  let position = isCompressed(file.path) ? 0 : offset;
  for await (const chunk of chunksOf(file, position)) {
    if (lines.length > 0) yield { lines, last: false };
    lines = [];
    let from = Math.max(0, offset - position);
    for (let newline; (newline = chunk.indexOf(NEWLINE, from)) !== -1; from = newline + 1) {
      add(chunk.subarray(from, newline));
      take(position + newline + 1);
    }
    if (from < chunk.length) add(chunk.subarray(from));
    position += chunk.length;
  }
  if (length > 0) take(undefined);
  yield { lines, last: true };
}

/** The first bytes of a file, decompressed if need be. */
export async function plainStart(file: File, length: number): Promise<Buffer> {
  if (!isCompressed(file.path)) return readBytes(file.path, 0, Math.min(length, file.size));
  for await (const chunk of chunksOf(file, 0)) return chunk.subarray(0, length);
  return Buffer.alloc(0);
}

/** How many bytes a file holds, once it is decompressed. */
export async function plainSize(file: File): Promise<number> {
  if (!isCompressed(file.path)) return file.size;
  let size = 0;
  for await (const chunk of chunksOf(file, 0)) size += chunk.length;
  return size;
}

function chunksOf(file: File, start: number): AsyncIterable<Buffer> | Iterable<Buffer> {
  if (file.text !== undefined) return [Buffer.from(file.text).subarray(start)];
  if (!isCompressed(file.path) || file.size === 0) return plainChunks(file, start);
  // The pipeline hands an error of either stream to whoever iterates over the last.
  return pipeline(createReadStream(file.path), createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {});
}

/** Most files are one chunk, and a stream would cost more than reading it does. */
function* plainChunks({ path, size }: File, start: number): Generator<Buffer> {
  for (let offset = start; offset < size; offset += CHUNK_BYTES)
    yield readBytes(path, offset, Math.min(CHUNK_BYTES, size - offset));
}

export function isJsonLines(path: string): boolean {
  return /\.jsonl(?:\.zst)?$/i.test(path);
}

/** Codex compresses an old file and restores it on resume. It has one name throughout. */
export function nameOf(path: string): string {
  return basename(path).replace(/\.jsonl.*/i, '');
}
