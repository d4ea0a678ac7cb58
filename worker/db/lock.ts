import Database from 'better-sqlite3';
import { dirname } from 'node:path';
import { Refusal } from '../contract/rpc.ts';
import { asRefusal } from './errors.ts';

export class FolderLocked extends Refusal {}

/** Takes the data folder's one lock and returns its release. The OS releases it too, however the holder ends. */
export function lockFolder(path: string): () => void {
  let holder: Database.Database | undefined;
  try {
    holder = new Database(path, { timeout: 500 });
    holder.pragma('journal_mode = MEMORY');
    holder.exec('BEGIN EXCLUSIVE');
    return () => holder?.close();
  } catch (error) {
    holder?.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') {
      throw new FolderLocked(`Another Cairn is already running on ${dirname(path)}.`);
    }
    throw asRefusal(error, dirname(path));
  }
}
