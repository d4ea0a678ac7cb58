import Database from 'better-sqlite3';
import { Refusal } from '../contract/rpc.ts';

const WAY_OUT =
  'Quit Cairn, move the file away with its -wal and -shm files, start Cairn again and import your latest export.';

const CAUSES: [code: string, cause: string][] = [
  ['SQLITE_FULL', 'The disk is full. Free some space.'],
  ['SQLITE_IOERR', 'The disk could not be read or written. Check that it has free space.'],
  [
    'SQLITE_READONLY_DBMOVED',
    'It was moved or deleted while Cairn ran. Put it back, or restart Cairn to start afresh.',
  ],
  ['SQLITE_READONLY', 'The data folder is read-only. Make it writable.'],
  ['SQLITE_CANTOPEN', 'The database cannot be opened. Check that the data folder is writable.'],
  ['SQLITE_CORRUPT', `The database is corrupt. ${WAY_OUT}`],
  ['SQLITE_NOTADB', `The file is corrupt or not a database. ${WAY_OUT}`],
  ['SQLITE_BUSY', 'Another program has locked the database. Close it.'],
];

/** What to tell the user if this error comes from the disk or the file at `path`, and not from a bug. */
export function storageFault(error: unknown, path: string): string | undefined {
  const cause = error instanceof Database.SqliteError && CAUSES.find(([code]) => error.code.startsWith(code))?.[1];
  return cause ? `${path}: ${cause}` : undefined;
}

/** A storage fault as a refusal that the user can act on. Any other error is given back as it is. */
export function asRefusal(error: unknown, path: string): unknown {
  const fault = storageFault(error, path);
  return fault ? new Refusal(fault, { cause: error }) : error;
}
