import type { Database, Statement } from 'better-sqlite3';
import { closeSync, openSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { storageFault } from './errors.ts';
import { placementCheck } from './placement.ts';

/** A hook takes this many turns of the event loop: to be accepted, read, joined by others and committed. */
const TURNS_FOR_A_HOOK = 4;

/** A commit waits for as long as each turn of the event loop brings more writes, up to this many. */
const MOST_WRITES = 32;

/** If this many writes queued up behind one slice, the next one stands back for a while. */
const BURST = { writes: 8, standBackMs: 400 };

interface Write {
  work: () => unknown;
  resolve: (value: never) => void;
  reject: (error: unknown) => void;
}

/** A connection whose statements are prepared once, and whose concurrent writes share one synced commit. */
export class Db {
  readonly connection: Database;
  /** Throws a storage fault if the file was moved or deleted. Every transaction begins with it. */
  readonly checkPlacement: () => void;
  readonly #statements = new Map<string, Statement>();
  readonly #immediate: (work: () => unknown) => unknown;
  readonly #known = new Map<string, unknown>();
  #writes: Write[] = [];
  #afterCommit: (() => void)[] = [];
  #flushed = 0;
  #file: number | undefined;
  #lastSlice = Promise.resolve();

  constructor(connection: Database) {
    this.connection = connection;
    this.checkPlacement = placementCheck(connection.name);
    const transaction = connection.transaction((work: () => unknown) => work());
    this.#immediate = (work) => transaction.immediate(work);
  }

  /** The prepared statement for this text. Values go in as parameters, so the set of texts stays small. */
  sql<Row = never>(text: string): Statement<unknown[], Row> {
    let statement = this.#statements.get(text);
    if (!statement) this.#statements.set(text, (statement = this.connection.prepare(withOpaqueParameters(text))));
    return statement as Statement<unknown[], Row>;
  }

  /** For a query that always gives a row, such as an aggregate. */
  row<Row>(text: string, ...parameters: unknown[]): Row {
    return this.sql<Row>(text).get(...parameters) as Row;
  }

  /** The first column of the first row. A text serves either this or `sql`, never both. */
  value<Value>(text: string, ...parameters: unknown[]): Value | undefined {
    return this.sql<Value>(text)
      .pluck()
      .get(...parameters);
  }

  /** The first column of every row. */
  values<Value>(text: string, ...parameters: unknown[]): Value[] {
    return this.sql<Value>(text)
      .pluck()
      .all(...parameters);
  }

  /** Runs an INSERT and returns the new row's id. */
  insert(text: string, ...parameters: unknown[]): number {
    return Number(this.sql(text).run(...parameters).lastInsertRowid);
  }

  /** Inside another transaction it simply joins that one. */
  transaction<Value>(work: () => Value): Value {
    if (this.connection.inTransaction) return work();
    this.checkPlacement();
    this.#afterCommit = [];
    this.#known.clear();
    const value = this.#immediate(work) as Value;
    for (const callback of this.#afterCommit) callback();
    return value;
  }

  /** Part of a transaction that is undone alone if it throws, so that the caller may go on with the rest. */
  savepoint<Value>(work: () => Value): Value {
    return this.#immediate(work) as Value;
  }

  /** A transaction for work that is simply done again if a power cut loses it. The next synced commit syncs it too. */
  unsynced<Value>(work: () => Value): Value {
    if (this.connection.inTransaction) return work();
    this.connection.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.transaction(work);
    } finally {
      this.connection.exec('PRAGMA synchronous = FULL');
    }
  }

  /** Calls back once the running transaction has committed, and never if it rolls back. */
  afterCommit(callback: () => void): void {
    this.#afterCommit.push(callback);
  }

  /** Does `work` for the first of a transaction's writes that asks with this key, and gives the others the same answer. */
  oncePerCommit<Value>(key: string, work: () => Value): Value {
    if (!this.#known.has(key)) this.#known.set(key, work());
    return this.#known.get(key) as Value;
  }

  /** Resolves once `work` is on disk. It may run twice, so it must have no effect outside the database. */
  commit<Value>(work: () => Value): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.#writes.push({ work, resolve, reject }) === 1) this.#gather(0);
    });
  }

  /** Background work awaits this before each slice. All of it takes turns, so a hook waits for one slice at most. */
  nextSlice(): Promise<void> {
    return (this.#lastSlice = this.#lastSlice.then(async () => {
      const before = this.#flushed;
      for (let turn = 0; turn < TURNS_FOR_A_HOOK; turn++) await nextTurn();
      if (this.#flushed - before >= BURST.writes) await sleep(BURST.standBackMs);
    }));
  }

  /** A descriptor of the database file. It stays open, since closing it would drop this process's locks on the file. */
  file(): number {
    return (this.#file ??= openSync(this.connection.name, 'r+'));
  }

  /** What to tell the user if this error comes from the disk or the file, and not from a bug. */
  storageFault(error: unknown): string | undefined {
    return storageFault(error, this.connection.name);
  }

  close(): void {
    this.#flush();
    this.connection.close();
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #gather(seen: number): void {
    setImmediate(() => {
      const { length } = this.#writes;
      if (length > seen && length < MOST_WRITES) this.#gather(length);
      else this.#flush();
    });
  }

  #flush(): void {
    const writes = this.#writes;
    this.#writes = [];
    this.#flushed += writes.length;
    if (writes.length > 0) this.#commitTogether(writes);
  }

  #commitTogether(writes: Write[]): void {
    try {
      const values = this.transaction(() => writes.map(({ work }) => work()));
      writes.forEach(({ resolve }, index) => resolve(values[index] as never));
    } catch (error) {
      // One bad write must not fail its neighbours.
      if (writes.length > 1) for (const write of writes) this.#commitTogether([write]);
      else writes[0]?.reject(error);
    }
  }
}

/**
 * SQLite plans a join or a LIMIT anew whenever a bare parameter in it is bound, which costs ten times the query.
 * A unary plus changes no value, and hides the parameter from the planner.
 */
function withOpaqueParameters(text: string): string {
  return text.replace(/'[^']*'|--.*|(\?|@\w+)/g, (token, parameter?: string) => (parameter ? `+${parameter}` : token));
}
