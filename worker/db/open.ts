import Database from 'better-sqlite3';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { keyOf } from '../text/text.ts';
import { Db } from './db.ts';
import { asRefusal } from './errors.ts';
import { MIGRATIONS } from './migrations/index.ts';

/** Opens the store at the current format. A file that is newer or corrupt is refused and left as it is. */
export function openDb(paths: { database: string; backups: string }, migrations = MIGRATIONS): Db {
  let connection: Database.Database | undefined;
  try {
    connection = new Database(paths.database);
    const format = formatOf(connection);
    if (format > migrations.length) {
      throw new Refusal(
        `${paths.database} was written by a newer Cairn (format ${format}; this one reads up to ${migrations.length}). Update Cairn.`,
      );
    }
    if (format === 0) connection.pragma('auto_vacuum = INCREMENTAL');
    connection.pragma('journal_mode = WAL');
    connection.pragma('synchronous = FULL');
    // On macOS a plain sync leaves the order of writes to the drive, and a power cut could tear a checkpoint.
    connection.pragma('checkpoint_fullfsync = ON');
    connection.pragma('secure_delete = ON');
    // Temporary files would put captured text outside the data folder.
    connection.pragma('temp_store = MEMORY');
    connection.pragma('wal_autocheckpoint = 2000');
    connection.pragma('journal_size_limit = 33554432');
    // For migrations.
    connection.function('key_of', (text) => keyOf(String(text)));
    // With foreign keys on, dropping a table in order to rebuild it would delete every row that refers to it.
    connection.pragma('foreign_keys = OFF');
    for (const [from, script] of migrations.entries()) {
      if (from < format) continue;
      if (format > 0) backUp(connection, paths.backups, from);
      migrate(connection, from, script);
    }
    connection.pragma('foreign_keys = ON');
    return new Db(connection);
  } catch (error) {
    connection?.close();
    throw asRefusal(error, paths.database);
  }
}

function formatOf(connection: Database.Database): number {
  return connection.pragma('user_version', { simple: true }) as number;
}

export function backupOf(folder: string, format: number): string {
  return join(folder, `cairn-format-${format}.db`);
}

function backUp(connection: Database.Database, folder: string, format: number): void {
  const backup = backupOf(folder, format);
  mkdirSync(folder, { recursive: true });
  rmSync(`${backup}.part`, { force: true });
  connection.prepare('VACUUM INTO ?').run(`${backup}.part`);
  renameSync(`${backup}.part`, backup);
}

function migrate(connection: Database.Database, from: number, script: string): void {
  connection
    .transaction(() => {
      // A command started at the same moment may have got here first.
      if (formatOf(connection) > from) return;
      connection.exec(script);
      const [orphan] = connection.pragma('foreign_key_check') as { table: string; parent: string }[];
      if (orphan) {
        throw new Refusal(
          `${connection.name} was left in format ${from}: the upgrade would leave rows of ${orphan.table} without their ${orphan.parent}.`,
        );
      }
      connection.pragma(`user_version = ${from + 1}`);
    })
    .immediate();
}
