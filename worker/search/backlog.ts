import type { Db } from '../db/db.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { clearDocuments, putDocuments } from '../search-engine/documents.ts';
import { TOKENIZER_VERSION } from '../search-engine/tokenizer.ts';
import { documentsOf, INDEXED } from './entries.ts';

/** How many memories, and how many messages, one step indexes. */
const BATCH = 64;
const STAMP = 'search.tokenizer';

/** Every key that should have a document, or has one. */
export const ALL_KEYS = `
  SELECT id FROM memories WHERE ${INDEXED}
  UNION SELECT -id FROM pending_messages WHERE job_id IS NOT NULL AND kind IN ('prompt', 'turn_end', 'tool_use')
  UNION SELECT key FROM search_documents`;

export function hasBacklog(db: Db): boolean {
  return db.value('SELECT 1 FROM search_backlog') !== undefined;
}

export function isWaiting(db: Db, key: number): boolean {
  return db.value('SELECT 1 FROM search_backlog WHERE key = ?', key) !== undefined;
}

export function backlogSize(db: Db): number {
  return db.value<number>('SELECT count(*) FROM search_backlog') ?? 0;
}

/** Indexes a batch of the oldest changes. False if there were none. */
export function indexOldest(db: Db): boolean {
  return index(db, [...waiting(db, 'key < 0 ORDER BY key DESC'), ...waiting(db, 'key > 0 ORDER BY key')]);
}

/** Indexes a batch of the newest changes, for a reader that cannot wait for the rest. */
export function indexNewest(db: Db, { evidence }: { evidence: boolean }): void {
  const keys = [...waiting(db, 'key > 0 ORDER BY key DESC'), ...(evidence ? waiting(db, 'key < 0 ORDER BY key') : [])];
  index(db, keys.reverse());
}

export function isStampCurrent(db: Db): boolean {
  return readNumber(db, STAMP) === TOKENIZER_VERSION;
}

/** Empties the index and queues everything. */
export function startAfresh(db: Db): void {
  db.transaction(() => {
    clearDocuments(db);
    db.sql(`INSERT OR IGNORE INTO search_backlog (key) ${ALL_KEYS}`).run();
    writeNumber(db, STAMP, TOKENIZER_VERSION);
  });
}

function waiting(db: Db, clause: string): number[] {
  return db.values<number>(`SELECT key FROM search_backlog WHERE ${clause} LIMIT ${BATCH}`);
}

function index(db: Db, keys: number[]): boolean {
  if (keys.length === 0) return false;
  db.transaction(() => {
    db.sql('DELETE FROM search_backlog WHERE key IN (SELECT value FROM json_each(?))').run(JSON.stringify(keys));
    putDocuments(db, keys, documentsOf(db, keys));
  });
  return true;
}
