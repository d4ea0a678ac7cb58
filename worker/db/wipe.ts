// When rows move between pages, SQLite leaves copies of them in the pages' unused space, which `secure_delete` misses.
// VACUUM would clear those, but it locks out every hook until it is done and needs the file's size again in free space.
// So this overwrites the unused space in the file itself. No byte that SQLite reads is changed, which makes it safe to
// stop, or crash, at any point. The layout is that of https://www.sqlite.org/fileformat.html.
import type { Database } from 'better-sqlite3';
import { fsync, readSync, writeSync } from 'node:fs';
import { promisify } from 'node:util';
import { Refusal } from '../contract/rpc.ts';
import type { Db } from './db.ts';

const BYTES_A_SLICE = 2 * 1024 * 1024;

/** The length of a b-tree page's header, by its first byte. */
const HEADERS = new Map([
  [2, 12],
  [5, 12],
  [10, 8],
  [13, 8],
]);

/** An overflow page starts with a page number, whose first byte looks like a b-tree page's only from here on. */
const MOST_PAGES = 2 ** 25;

/** SQLite keeps its locks at this offset, and never uses the page there. */
const LOCK_BYTE = 2 ** 30;

interface Layout {
  pageSize: number;
  hasPointerMaps: boolean;
}

/** Leaves no trace of deleted rows in the database or its log. It stops early if the signal aborts. */
export async function wipeTraces(db: Db, signal: AbortSignal): Promise<void> {
  const { connection } = db;
  const layout = {
    pageSize: numberOf(connection, 'page_size'),
    hasPointerMaps: numberOf(connection, 'auto_vacuum') > 0,
  };
  const buffer = Buffer.alloc(BYTES_A_SLICE);
  // From the end, because giving space back moves whole pages towards the start.
  for (let last = numberOf(connection, 'page_count'); last > 0;) {
    await db.nextSlice();
    if (signal.aborted) return;
    const first = Math.max(1, last + 1 - buffer.length / layout.pageSize);
    // The file must hold every page as it is now, and no other program may have written since.
    const version = numberOf(connection, 'data_version');
    emptyLog(connection, 'FULL');
    db.transaction(() => {
      if (version !== numberOf(connection, 'data_version')) return;
      if (numberOf(connection, 'page_count') >= MOST_PAGES)
        throw new Refusal('The database is too large to be wiped. Export it, and import that afresh.');
      wipeFrom(db, first, layout, buffer);
      last = first - 1;
    });
  }
  await promisify(fsync)(db.file());
  if (!signal.aborted) emptyLog(connection, 'TRUNCATE');
}

/** Wipes as many pages as the buffer holds. */
function wipeFrom(db: Db, first: number, layout: Layout, buffer: Buffer): void {
  const { pageSize } = layout;
  const offset = (first - 1) * pageSize;
  const length = readSync(db.file(), buffer, 0, buffer.length, offset);
  const zeros = Buffer.alloc(pageSize);
  for (let start = 0, number = first; start + pageSize <= length; start += pageSize, number++) {
    const unused = holdsRows(number, layout) && unusedPartOf(buffer.subarray(start, start + pageSize));
    if (unused && unused.compare(zeros, 0, unused.length) !== 0)
      writeSync(db.file(), zeros, 0, unused.length, offset + unused.byteOffset - buffer.byteOffset);
  }
  // SQLite would write its cached copies back.
  db.connection.pragma('shrink_memory');
}

/** False for the pages that may look like b-tree pages, and for the first, which has only the schema. */
function holdsRows(number: number, { pageSize, hasPointerMaps }: Layout): boolean {
  const lockPage = LOCK_BYTE / pageSize + 1;
  const pointerMap = number - ((number - 2) % (Math.floor(pageSize / 5) + 1));
  const isPointerMap = hasPointerMaps && number === (pointerMap === lockPage ? pointerMap + 1 : pointerMap);
  return number !== 1 && number !== lockPage && !isPointerMap;
}

/**
 * What lies between a b-tree page's list of cells and the cells. `secure_delete` has cleared every other free byte.
 * A damaged page, whose list names a cell in that space, is left whole for whoever may salvage it.
 */
function unusedPartOf(page: Buffer): Buffer | undefined {
  const header = HEADERS.get(page.readUInt8(0));
  if (!header) return undefined;
  const [start, end] = [header + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || 2 ** 16];
  if (start >= end || end > page.length) return undefined;
  for (let at = header; at < start; at += 2) if (page.readUInt16BE(at) < end) return undefined;
  return page.subarray(start, end);
}

/** Copies the log into the file. It does not wait for readers, since hooks would wait too. */
function emptyLog(connection: Database, mode: 'FULL' | 'TRUNCATE'): void {
  const patience = numberOf(connection, 'busy_timeout');
  connection.pragma('busy_timeout = 0');
  try {
    if (numberOf(connection, `wal_checkpoint(${mode})`))
      throw new Refusal('An export or another program is reading the database.');
  } finally {
    connection.pragma(`busy_timeout = ${patience}`);
  }
}

function numberOf(connection: Database, pragma: string): number {
  return connection.pragma(pragma, { simple: true }) as number;
}
