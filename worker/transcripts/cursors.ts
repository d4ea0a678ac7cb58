import { hash } from 'node:crypto';
import { basename, sep } from 'node:path';
import type { Db } from '../db/db.ts';
import { isCompressed, readBytes } from './lines.ts';
import type { Position } from './reader.ts';

/** How far the watcher has got in a file. */
export interface Cursor {
  /** Nothing before it is left to store. It is ahead of `position` while history is being passed over. */
  offset: number;
  /** Null for a file that predates the watcher and has not grown since. */
  position: Position | null;
  /** Of the bytes before the offset, to notice that the file was truncated or replaced. */
  checksum: string | null;
  /** The file's stamp when nothing in it was left to read. */
  stamp: string | null;
}

const CHECKED_BYTES = 4096;

export function stampOf({ size, mtimeMs, ino }: { size: number; mtimeMs: number; ino: number }): string {
  return `${size} ${mtimeMs} ${ino}`;
}

export function checksumOf(path: string, offset: number): string | null {
  if (isCompressed(path)) return null;
  const length = Math.min(offset, CHECKED_BYTES);
  return hash('sha1', Buffer.concat([readBytes(path, 0, length), readBytes(path, offset - length, length)]), 'base64');
}

export function loadCursor(db: Db, path: string): Cursor | undefined {
  const row = db
    .sql<Omit<Cursor, 'position'> & { position: string | null }>(
      'SELECT offset, position, checksum, stamp FROM transcript_cursors WHERE path = ?',
    )
    .get(plainName(path));
  return row && { ...row, position: row.position === null ? null : (JSON.parse(row.position) as Position) };
}

/** A file that was moved to another folder keeps its cursor, so that its history is not taken for new work. */
export function cursorOfNamesake(db: Db, path: string): Cursor | undefined {
  const name = plainName(sep + basename(path));
  const former = db.value<string>('SELECT path FROM transcript_cursors WHERE substr(path, -length(@name)) = @name', {
    name,
  });
  const cursor = former === undefined ? undefined : loadCursor(db, former);
  return cursor && { ...cursor, stamp: null };
}

export function saveCursor(db: Db, path: string, { offset, position, checksum, stamp }: Cursor): void {
  db.sql(
    'INSERT OR REPLACE INTO transcript_cursors (path, offset, position, checksum, stamp) VALUES (?, ?, ?, ?, ?)',
  ).run(plainName(path), offset, position && JSON.stringify(position), checksum, stamp);
}

/** Codex compresses an old file and restores it on resume. It is one transcript throughout. */
function plainName(path: string): string {
  return path.replace(/\.zst$/i, '');
}
