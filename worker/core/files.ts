import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { isAbsolute } from 'node:path';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

const utf8 = new TextDecoder();

/** UTF-8 without its byte order mark. */
export function decode(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** The file's text, or undefined if there is no such file. */
export function readTextIfAny(path: string): string | undefined {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** Readers see the old content or the new, never a part. Only the owner can read it. */
export function writeWhole(path: string, content: string | Uint8Array, mode = 0o600): void {
  const part = `${path}.${process.pid}.part`;
  writeFileSync(part, content, { mode, flush: true });
  renameSync(part, path);
}

/** A folder from someone else's transcript may be anything, so one that cannot be reached counts as absent. */
export function statIfAny(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE'))
      return undefined;
    throw error;
  }
}

export function realPath(path: string): string {
  try {
    return isAbsolute(path) && statIfAny(path) ? realpathSync.native(path) : path;
  } catch (error) {
    // On macOS this opens the folder, which the system may refuse.
    if (hasCode(error, 'EACCES', 'EPERM')) return path;
    throw error;
  }
}

/** A new buffer costs more than the reading does, so a loop over many files gives one to use again. */
export function readBytes(path: string, offset: number, length: number, buffer = Buffer.allocUnsafe(length)): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** How much of a file's start is enough to tell what it is. */
export const START_BYTES = 65_536;

/** The names in a folder. One that cannot be reached counts as empty. */
export function entriesIfAny(folder: string): string[] {
  try {
    return statIfAny(folder)?.isDirectory() ? readdirSync(folder) : [];
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) return [];
    throw error;
  }
}
