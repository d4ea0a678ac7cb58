import Database from 'better-sqlite3';
import { constants, copyFile, mkdir, open, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { reasonOf, Refusal } from '../../contract/rpc.ts';
import { hasCode, realPath, statIfAny } from '../../core/files.ts';
import type { Paths } from '../../core/paths.ts';
import { keyOf } from '../../text/text.ts';
import { Db } from '../../db/db.ts';

const ATTEMPTS = 5;

/**
 * Reads a private copy of another program's database. Even to read the original, SQLite would create files beside
 * it or write to its index, and would hold up its owner's checkpoints.
 */
export async function withCopy(paths: Paths, path: string, read: (db: Db) => Promise<void>): Promise<void> {
  // The name is the same each time, so that what a crash left here goes with the next import.
  const folder = join(paths.data, `importing-${keyOf(path)}`);
  const copy = join(folder, 'copy.db');
  let db: Db | undefined;
  try {
    for (let attempt = 1; !(await copyWhole(realPath(path), folder, copy)); attempt++) {
      if (attempt === ATTEMPTS) throw new Refusal('It kept changing while it was read. Try again when it is idle.');
    }
    db = new Db(new Database(copy, { readonly: true }));
    await read(db);
  } catch (error) {
    if (hasCode(error, 'ENOSPC', 'EDQUOT')) throw new Refusal(`${paths.data} has no room for a copy of it.`);
    if (hasCode(error, 'SQLITE_CORRUPT', 'SQLITE_NOTADB', 'SQLITE_ERROR'))
      throw new Refusal(`The database is damaged: ${reasonOf(error)}.`, { cause: error });
    throw error;
  } finally {
    db?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** False if a checkpoint came between, or the log started over. A log that only grew is read up to its last whole commit. */
async function copyWhole(path: string, folder: string, copy: string): Promise<boolean> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { mode: 0o700 });
  try {
    const before = await stateOf(path);
    await copyFile(path, copy, constants.COPYFILE_FICLONE);
    if (statIfAny(`${path}-wal`)) await copyFile(`${path}-wal`, `${copy}-wal`, constants.COPYFILE_FICLONE);
    return before === (await stateOf(path));
  } catch (error) {
    // The log goes away when its owner closes the database.
    if (hasCode(error, 'ENOENT') && statIfAny(path)) return false;
    throw error;
  }
}

/** The time of the last write to the main file, and the log's header, which changes when the log starts over. */
async function stateOf(path: string): Promise<string> {
  const { mtimeNs, size } = await stat(path, { bigint: true });
  const header = Buffer.alloc(32);
  if (statIfAny(`${path}-wal`)) {
    const log = await open(`${path}-wal`);
    await log.read(header).finally(() => log.close());
  }
  return `${mtimeNs} ${size} ${header.toString('hex')}`;
}
