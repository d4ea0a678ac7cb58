import type { Statement } from 'better-sqlite3';

/** A SQLite connection that holds the tables below, and prepares each statement once. */
export interface Store {
  readonly connection: { inTransaction: boolean };
  sql<Row = never>(text: string): Statement<unknown[], Row>;
  value<Value>(text: string, ...parameters: unknown[]): Value | undefined;
  /** Returns the new row's id. */
  insert(text: string, ...parameters: unknown[]): number;
  transaction<Value>(work: () => Value): Value;
  /** Resolves when long work may go on. */
  nextSlice(): Promise<void>;
}

export const SEARCH_SCHEMA = `
-- Ids only rise: FTS5 takes such rows fastest, and the highest are the newest.
CREATE TABLE search_documents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key INTEGER NOT NULL UNIQUE,
  scope INTEGER NOT NULL,
  conversation TEXT,
  thread INTEGER,
  minor INTEGER NOT NULL,
  at INTEGER NOT NULL,
  facets TEXT NOT NULL,
  terms TEXT NOT NULL  -- the title's, the text's, and the whole identifiers with the date, a line each
) STRICT;
CREATE INDEX search_documents_by_time ON search_documents (at);

-- It only says which documents have a term. Counts and positions are read from the few that are ranked.
CREATE VIRTUAL TABLE search_terms USING fts5 (
  terms, facets, content = search_documents, content_rowid = id, tokenize = ascii, detail = none, columnsize = 0
);

CREATE TABLE search_unembedded (id INTEGER PRIMARY KEY) STRICT;
-- One vector for each passage, end to end: a byte for each dimension.
CREATE TABLE search_vectors (id INTEGER PRIMARY KEY, vectors BLOB NOT NULL) STRICT;
-- The same at a bit for each dimension, apart so that all of them load quickly.
CREATE TABLE search_signs (
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  id INTEGER NOT NULL UNIQUE,
  signs BLOB NOT NULL
) STRICT;
CREATE TABLE search_model (fingerprint TEXT NOT NULL) STRICT;
`;
