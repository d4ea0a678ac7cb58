import type { Db } from '../db/db.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { clearDocuments, putDocuments } from '../search-engine/documents.ts';
import { TOKENIZER_VERSION } from '../search-engine/tokenizer.ts';
import { documentsOf, INDEXED, type Entry } from './entries.ts';

/** How many memories, and how many messages, one step indexes. It stops early once it has so many characters of either. */
const BATCH = { rows: 64, characters: 40_000 };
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
  return index(db, () => [...waiting(db, 'key < 0 ORDER BY key DESC'), ...waiting(db, 'key > 0 ORDER BY key')]);
}

/** Indexes a batch of the newest changes, for a reader that cannot wait for the rest. */
export function indexNewest(db: Db, { evidence }: { evidence: boolean }): void {
  index(db, () =>
    [...waiting(db, 'key > 0 ORDER BY key DESC'), ...(evidence ? waiting(db, 'key < 0 ORDER BY key') : [])].reverse(),
  );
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

type Change = [key: number, document: Entry | undefined];

function waiting(db: Db, clause: string): Change[] {
  const keys = db.values<number>(`SELECT key FROM search_backlog WHERE ${clause} LIMIT ${BATCH.rows}`);
  const documents = documentsOf(db, keys);
  const changes: Change[] = [];
  let characters = 0;
  for (const key of keys) {
    if (characters >= BATCH.characters) break;
    const document = documents.get(key);
    characters += document?.text.length ?? 0;
    changes.push([key, document]);
  }
  return changes;
}

function index(db: Db, next: () => Change[]): boolean {
  if (!hasBacklog(db)) return false;
  db.transaction(() => {
    const changes = new Map(next());
    db.sql('DELETE FROM search_backlog WHERE key IN (SELECT value FROM json_each(?))').run(
      JSON.stringify([...changes.keys()]),
    );
    putDocuments(db, changes);
  });
  return true;
}
