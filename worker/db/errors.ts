import Database from 'better-sqlite3';

const CAUSES: [code: string, cause: string][] = [
  ['SQLITE_FULL', 'The disk is full. Free some space.'],
  ['SQLITE_IOERR', 'The disk could not be read or written. Check that it has free space.'],
  ['SQLITE_READONLY', 'The data folder is read-only. Make it writable.'],
  ['SQLITE_CANTOPEN', 'The database cannot be opened. Check that the data folder is writable.'],
  ['SQLITE_CORRUPT', 'The database is corrupt. Restore a backup, or move it away to start afresh.'],
  ['SQLITE_NOTADB', 'The file is corrupt or not a database. Restore a backup, or move it away to start afresh.'],
  ['SQLITE_BUSY', 'Another program has locked the database. Close it.'],
];

/** What to tell the user if this error comes from the disk or the file, and not from a bug. */
export function storageFault(error: unknown): string | undefined {
  return error instanceof Database.SqliteError ? CAUSES.find(([code]) => error.code.startsWith(code))?.[1] : undefined;
}
