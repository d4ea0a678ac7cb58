import { SLICE_MS } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { clearDocuments, putDocuments } from '../search-engine/documents.ts';
import { compaction, mergeSome } from '../search-engine/segments.ts';
import { TOKENIZER_VERSION } from '../search-engine/tokenizer.ts';
import { documentsOf, INDEXED, type Entry } from './entries.ts';

/** How many memories, and how many messages, one step indexes. It stops early once it has so many characters of either. */
const BATCH = { rows: 64, characters: 40_000 };
/** The documents are counted after so many removals, to see whether a third has gone. */
const MANY_REMOVED = 4000;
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

/** Gives the step that indexes a batch of the oldest changes, or tidies the index. It answers false if there were none. */
export function oldestFirst(db: Db): () => boolean {
  let compacting: (() => boolean) | undefined;
  let removed = { count: 0, weighedAt: 0 };
  return () => {
    if (compacting?.()) return true;
    compacting = undefined;
    if (!hasBacklog(db)) return false;
    const changes = [...waiting(db, 'key < 0 ORDER BY key DESC'), ...waiting(db, 'key > 0 ORDER BY key')];
    index(db, changes, performance.now() + SLICE_MS);
    mergeSome(db);
    removed.count += changes.filter(([, document]) => !document).length;
    if (removed.count - removed.weighedAt < MANY_REMOVED) return true;
    removed.weighedAt = removed.count;
    // A step of merging ends by what it has written. If most of the index had gone, one step would read all of it.
    if (2 * removed.count > (db.value<number>('SELECT count(*) FROM search_documents') ?? 0)) {
      compacting = compaction(db);
      removed = { count: 0, weighedAt: 0 };
    }
    return true;
  };
}

/**
 * For a reader that cannot wait: indexes the changes if they are few. Of a long backlog it takes only a batch of the rows
 * that are newer than all in the index, so that it is worked off in the background and not by one hook after another.
 */
export function indexNewest(db: Db, { evidence }: { evidence: boolean }): void {
  if (!hasBacklog(db)) return;
  const isLong = (keys: string): unknown =>
    db.value(`SELECT 1 FROM search_backlog WHERE ${keys} LIMIT 1 OFFSET ${BATCH.rows}`);
  const beyond = (keys: string, end: 'max' | 'min'): string =>
    isLong(keys) ? `${end}(0, coalesce((SELECT ${end}(key) FROM search_documents), 0))` : '0';
  db.transaction(() => {
    const changes = waiting(db, `key > ${beyond('key > 0', 'max')} ORDER BY key DESC`);
    if (evidence) changes.push(...waiting(db, `key < ${beyond('key < 0', 'min')} ORDER BY key`));
    if (changes.length > 0) index(db, changes.reverse());
  });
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

function index(db: Db, changes: Change[], deadline?: number): void {
  const keys = putDocuments(db, new Map(changes), deadline);
  db.sql('DELETE FROM search_backlog WHERE key IN (SELECT value FROM json_each(?))').run(JSON.stringify(keys));
}
