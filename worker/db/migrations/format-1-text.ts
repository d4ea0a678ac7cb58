// Where a store of format 1 holds captured text. An upgrade's backup stays in that format, so that 0.1.0 can open it.
import type { Database } from 'better-sqlite3';

export interface TextColumn {
  table: string;
  key: string;
  column: string;
  /** Sets the column to `?` in the row with the key `?`. */
  update: string;
}

const TABLES = [
  { table: 'payloads', key: 'message_id', columns: ['body'] },
  { table: 'pending_messages', key: 'id', columns: ['label'] },
  { table: 'conversations', key: 'session_id', columns: ['title'] },
  { table: 'turns', key: 'id', columns: ['branch'] },
  { table: 'jobs', key: 'id', columns: ['failed_reason', 'raw_reply', 'candidates'] },
  { table: 'memories', key: 'id', columns: ['title', 'narrative', 'facts', 'sections', 'branch'] },
  { table: 'receipts', key: 'id', columns: ['text'] },
];

export const TEXT_COLUMNS: TextColumn[] = TABLES.flatMap(({ table, key, columns }) =>
  columns.map((column) => ({ table, key, column, update: `UPDATE ${table} SET ${column} = ? WHERE ${key} = ?` })),
);

/** Empties the search index, a little at each step, and leaves it owed. 0.1.0 makes it anew when it opens the store. */
export function* emptyIndex(store: Database): Generator<void> {
  const oldest = 'SELECT id FROM search_documents ORDER BY id LIMIT 100';
  while (store.prepare(oldest).get()) {
    store.exec(`INSERT OR IGNORE INTO search_backlog SELECT key FROM search_documents WHERE id IN (${oldest})`);
    for (const table of ['search_unembedded', 'search_vectors', 'search_signs', 'search_documents'])
      store.exec(`DELETE FROM ${table} WHERE id IN (${oldest})`);
    yield;
  }
  store.exec("INSERT INTO search_terms (search_terms) VALUES ('delete-all')");
}
