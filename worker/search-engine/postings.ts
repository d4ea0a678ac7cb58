import { Recent } from './recent.ts';
import type { Store } from './store.ts';

/** Document ids in rising order. */
class IdList {
  #buffer = new Int32Array();
  #length = 0;
  #bits = new Int32Array();
  /** How many of the ids are in the bits. Those are set only when they are first asked for. */
  #marked = 0;

  get ids(): Int32Array {
    return this.#buffer.subarray(0, this.#length);
  }

  /** For `hasBit`. */
  get bits(): Int32Array {
    this.#bits = withRoom(this.#bits, ((this.ids.at(-1) ?? 0) >> 5) + 1);
    this.#flip(this.ids.subarray(this.#marked));
    this.#marked = this.#length;
    return this.#bits;
  }

  /** Roughly its memory, in ids. */
  get size(): number {
    return this.#buffer.length + this.#bits.length;
  }

  /** Replaces the ids above `kept` with these. */
  replaceAbove(kept: number, ids: number[]): void {
    const length = this.ids.findLastIndex((id) => id <= kept) + 1;
    this.#flip(this.ids.subarray(length, this.#marked));
    this.#marked = Math.min(this.#marked, length);
    this.#length = length + ids.length;
    this.#buffer = withRoom(this.#buffer, this.#length);
    this.#buffer.set(ids, length);
  }

  #flip(ids: Int32Array): void {
    const bits = this.#bits;
    for (const id of ids) bits[id >> 5] = (bits[id >> 5] ?? 0) ^ (1 << id);
  }
}

export function hasBit(bits: Int32Array, id: number): boolean {
  return id >> 5 < bits.length && ((bits[id >> 5] ?? 0) & (1 << id)) !== 0;
}

/** How many of the ids are in the bits. */
export function countWithin(ids: Int32Array, bits: Int32Array): number {
  let count = 0;
  for (let at = 0; at < ids.length; at++) count += Number(hasBit(bits, ids[at] ?? 0));
  return count;
}

function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const roomy = new Int32Array(Math.ceil(length * 1.1));
  roomy.set(array);
  return roomy;
}

interface Cached {
  list: IdList;
  /** Ids up to this one will not change. */
  settled: number;
  /** Roughly its memory, in ids. */
  size: number;
}

/** In ids: 32 MB, or more in a large store, where the lists of common words are long. */
const MAX_SIZE = { least: 8_000_000, perDocument: 20 };
const ENTRY_SIZE = 200;

/**
 * The lists of ids that FTS5 holds, kept in memory once read, since it takes 100 ns for each id and cannot skip
 * through a long list. Ids only rise, so a list is brought up to date by reading its end. It may name removed documents.
 */
export class Postings {
  readonly #store: Store;
  readonly #recent: Recent;
  readonly #cached = new Map<string, Cached>();
  readonly #used = new Set<Cached>();
  #size = 0;
  #committed = 0;
  #tally = new Int32Array();
  #counted = { last: 0, count: 0 };
  /** The highest id, as of the last `refresh`. */
  last = 0;

  constructor(store: Store) {
    this.#store = store;
    this.#recent = new Recent(store);
    this.refresh();
  }

  /** Call it before each query. What an open transaction added may yet be rolled back, and its ids used again. */
  refresh(): void {
    this.#makeRoom();
    this.last = this.#store.value<number>('SELECT max(id) FROM search_documents') ?? 0;
    if (!this.#store.connection.inTransaction) this.#committed = this.last;
    this.#recent.refresh(this.#committed, this.last);
  }

  /** How many documents there are. Counting reads an index, so it is done again only after a tenth more have come. */
  documents(): number {
    if (this.last - this.#counted.last > this.#counted.count / 10) {
      this.#counted = {
        last: this.last,
        count: this.#store.value<number>('SELECT count(*) FROM search_documents') ?? 0,
      };
    }
    return this.#counted.count;
  }

  /** A zero for each id. It is the same memory each time, since a fresh array costs more than the query that fills it. */
  blankTally(): Int32Array {
    this.#tally = withRoom(this.#tally.fill(0), this.last + 1);
    return this.#tally.subarray(0, this.last + 1);
  }

  forget(): void {
    this.#counted = { last: 0, count: 0 };
    this.#recent.forget(this.#committed);
    this.#cached.clear();
    this.#used.clear();
    this.#size = 0;
  }

  /**
   * The documents that have any of these tokens, or one that starts with the prefix. Tokens hold no quotes. With `within`
   * they must also have one of those, which spares reading a long list where few documents do.
   */
  having(tokens: string[], { prefix, within }: { prefix?: string; within?: string[] } = {}): IdList {
    const any = `"${tokens.join('" OR "')}"${prefix === undefined ? '' : ` OR "${prefix}"*`}`;
    const match = within ? `(${any}) AND ("${within.join('" OR "')}")` : any;
    return this.#list(
      match,
      (after) =>
        (prefix === undefined ? this.#recent.having(tokens, after, within) : undefined) ??
        this.#ids(
          `SELECT json_group_array(rowid) FROM search_terms
           WHERE search_terms MATCH ? AND rowid > CAST(? AS INTEGER) AND rowid <= CAST(? AS INTEGER)`,
          match,
          after,
          this.last,
        ),
    );
  }

  dated(since: number, until: number): IdList {
    return this.#list(`${since} ${until}`, (after) =>
      this.#ids(
        `SELECT json_group_array(id ORDER BY id) FROM search_documents ${after > 0 ? 'NOT INDEXED' : 'INDEXED BY search_documents_by_time'}
         WHERE at BETWEEN ? AND ? AND id > ? AND id <= ?`,
        since,
        until,
        after,
        this.last,
      ),
    );
  }

  #ids(query: string, ...parameters: unknown[]): number[] {
    return JSON.parse(this.#store.value<string>(query, ...parameters) ?? '[]') as number[];
  }

  #list(key: string, read: (after: number) => number[]): IdList {
    const cached = this.#cached.get(key) ?? { list: new IdList(), settled: 0, size: 0 };
    const { list, settled } = cached;
    if (settled < this.last) list.replaceAbove(settled, read(settled));
    cached.settled = Math.max(settled, this.#committed);
    // A Map keeps the order of insertion, so its first entry is the one that was used longest ago.
    this.#cached.delete(key);
    this.#cached.set(key, cached);
    this.#used.add(cached);
    return list;
  }

  /** Lists are measured after their query, which may have made their bits. */
  #makeRoom(): void {
    for (const cached of this.#used) {
      this.#size -= cached.size;
      this.#size += cached.size = cached.list.size + ENTRY_SIZE;
    }
    this.#used.clear();
    for (const [oldest, { size }] of this.#cached) {
      if (this.#size <= Math.max(MAX_SIZE.least, this.last * MAX_SIZE.perDocument)) break;
      this.#cached.delete(oldest);
      this.#size -= size;
    }
  }
}
