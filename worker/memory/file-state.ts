import { hash } from 'node:crypto';
import { readFileSync, type Stats } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { SECOND } from '../core/clock.ts';
import { hasCode, statIfAny } from '../core/files.ts';

/** Larger files are judged by size and time alone. */
const MAX_HASHED_BYTES = 1_000_000;

/** An edit's own write can be stamped a little after the event that reports it. */
const CLOCK_SLACK = 2 * SECOND;

/**
 * What a file was like at `at`, as `size:mtime:hash`. Null if it is not there, and `changed` if it has been
 * written since, as for most of an imported history.
 */
export function fileState(root: string, path: string, at: number): string | null {
  if (!isAbsolute(root)) return null;
  const file = resolve(root, path);
  const stats = statIfAny(file);
  if (!stats?.isFile()) return null;
  return stats.mtimeMs > at + CLOCK_SLACK ? 'changed' : `${stampOf(stats)}:${contentOf(file, stats)}`;
}

/** The content decides, so that a checkout which only touches a file does not count as a change. */
export function compareFile(root: string, path: string, state: string): 'same' | 'changed' | 'gone' {
  const file = resolve(root, path);
  const stats = statIfAny(file);
  if (!stats?.isFile()) return 'gone';
  if (state.startsWith(`${stampOf(stats)}:`)) return 'same';
  const content = state.startsWith(`${stats.size}:`) && contentOf(file, stats);
  return content && state.endsWith(`:${content}`) ? 'same' : 'changed';
}

function stampOf({ size, mtimeMs }: Stats): string {
  return `${size}:${Math.round(mtimeMs)}`;
}

function contentOf(file: string, { size }: Stats): string {
  try {
    return size > MAX_HASHED_BYTES ? '' : hash('sha1', readFileSync(file), 'base64url').slice(0, 12);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT', 'EBUSY')) return '';
    throw error;
  }
}
