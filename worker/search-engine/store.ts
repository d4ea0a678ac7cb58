import type { Statement } from 'better-sqlite3';

/** A SQLite connection that holds the `search_` tables, and prepares each statement once. */
export interface Store {
  readonly connection: { inTransaction: boolean };
  sql<Row = never>(text: string): Statement<unknown[], Row>;
  value<Value>(text: string, ...parameters: unknown[]): Value | undefined;
  values<Value>(text: string, ...parameters: unknown[]): Value[];
  /** Returns the new row's id. */
  insert(text: string, ...parameters: unknown[]): number;
  transaction<Value>(work: () => Value): Value;
  /** Resolves when long work may go on. */
  nextSlice(): Promise<void>;
}
