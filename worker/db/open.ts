import Database from 'better-sqlite3';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { Db } from './db.ts';
import { storageFault } from './errors.ts';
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
    connection.pragma('foreign_keys = ON');
    connection.pragma('secure_delete = ON');
    // Temporary files would put captured text outside the data folder.
    connection.pragma('temp_store = MEMORY');
    connection.pragma('wal_autocheckpoint = 2000');
    connection.pragma('journal_size_limit = 33554432');
    for (const [from, script] of migrations.entries()) {
      if (from < format) continue;
      if (format > 0) backUp(connection, paths.backups, from);
      migrate(connection, from, script);
    }
    return new Db(connection);
  } catch (error) {
    connection?.close();
    const fault = storageFault(error);
    throw fault ? new Refusal(`${paths.database}: ${fault}`, { cause: error }) : error;
  }
}

function formatOf(connection: Database.Database): number {
  return connection.pragma('user_version', { simple: true }) as number;
}

function backUp(connection: Database.Database, folder: string, format: number): void {
  const backup = join(folder, `cairn-format-${format}.db`);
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
      connection.pragma(`user_version = ${from + 1}`);
    })
    .immediate();
}
