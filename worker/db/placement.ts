import Database from 'better-sqlite3';
import { statSync } from 'node:fs';

/**
 * SQLite goes on writing to a file that was moved or deleted, and in WAL mode it never notices. This gives a check
 * that throws once the database or its log is no longer the file that is there now.
 */
export function placementCheck(database: string): () => void {
  const files = [database, `${database}-wal`];
  const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = files.map(inodeOf);
  return () => {
    if (files.some((path, index) => opened[index] !== undefined && inodeOf(path) !== opened[index]))
      throw new Database.SqliteError('the database was moved', 'SQLITE_READONLY_DBMOVED');
  };
}
