import { commonTokens } from './documents.ts';
import { hasBit, IdList, union, withRoom } from './id-list.ts';
import { Recent } from './recent.ts';
import type { Store } from './store.ts';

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
/** Lists of this length are read ahead, into this share of the room. A shorter one takes a query under 2 ms. */
const AHEAD = { leastIds: 20_000, share: 0.5, idsAStep: 40_000 };

interface Narrowing {
  prefix?: string;
  within?: string[];
}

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
  #readAheadAt = 0;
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
    this.#readAheadAt = 0;
    this.#recent.forget(this.#committed);
    this.#cached.clear();
    this.#used.clear();
    this.#size = 0;
  }

  /**
   * The documents that have any of these tokens, or one that starts with the prefix. Tokens hold no quotes. With `within`
   * they must also have one of those, which spares reading a long list where few documents do.
   */
  having(tokens: string[], { prefix, within }: Narrowing = {}): IdList {
    const match = matchOf(tokens, { prefix, within });
    return this.#list(match, (after) => {
      if (prefix !== undefined) return this.#read(match, after);
      return (
        this.#recent.having(tokens, after, within) ??
        (after > 0 ? this.#read(match, after) : this.#whole(tokens, within))
      );
    });
  }

  /**
   * Reads the long lists ahead, a piece at each step, so that no query has to. It does so again only after a tenth
   * more documents have come.
   */
  *readAhead(): Generator<void> {
    if (this.last <= Math.max(AHEAD.leastIds, this.#readAheadAt * 1.1)) return;
    // Documents may come as fast as the steps are taken.
    const end = (this.#readAheadAt = this.last);
    let room = this.#maxSize() * AHEAD.share;
    for (const [token, share] of commonTokens(this.#store)) {
      const length = share * end;
      if (length < AHEAD.leastIds || (room -= length) < 0) return;
      const match = matchOf([token]);
      for (let upTo = 0; upTo < Math.min(end, this.last); yield) {
        upTo = Math.min(end, this.last, upTo + Math.ceil(AHEAD.idsAStep / share));
        this.#list(match, (after) => this.#read(match, after, upTo), upTo);
      }
    }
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

  /** Takes what it can from the lists of single tokens, which may have been read ahead. */
  #whole(tokens: string[], within: string[] | undefined): ArrayLike<number> {
    if (tokens.length === 1 && !within) return this.#read(matchOf(tokens), 0);
    const isCached = (token: string): boolean => this.#cached.has(matchOf([token]));
    const { cached = [], unread } = Object.groupBy(tokens, (token) => (isCached(token) ? 'cached' : 'unread'));
    let ids = cached.map((token) => this.having([token]).ids).reduce(union, new Int32Array());
    if (within && ids.length > 0) {
      const { bits } = this.having(within);
      ids = ids.filter((id) => hasBit(bits, id));
    }
    return unread ? union(ids, Int32Array.from(this.#read(matchOf(unread, { within }), 0))) : ids;
  }

  #read(match: string, after: number, upTo = this.last): number[] {
    return this.#ids(
      `SELECT json_group_array(rowid) FROM search_terms
       WHERE search_terms MATCH ? AND rowid > CAST(? AS INTEGER) AND rowid <= CAST(? AS INTEGER)`,
      match,
      after,
      upTo,
    );
  }

  #ids(query: string, ...parameters: unknown[]): number[] {
    return JSON.parse(this.#store.value<string>(query, ...parameters) ?? '[]') as number[];
  }

  #list(key: string, read: (after: number) => ArrayLike<number>, upTo = this.last): IdList {
    const cached = this.#cached.get(key) ?? { list: new IdList(), settled: 0, size: 0 };
    const { list, settled } = cached;
    if (settled < upTo) list.replaceAbove(settled, read(settled));
    cached.settled = Math.max(settled, Math.min(upTo, this.#committed));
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
      if (this.#size <= this.#maxSize()) break;
      this.#cached.delete(oldest);
      this.#size -= size;
    }
  }

  #maxSize(): number {
    return Math.max(MAX_SIZE.least, this.last * MAX_SIZE.perDocument);
  }
}

function matchOf(tokens: string[], { prefix, within }: Narrowing = {}): string {
  const any = `"${tokens.join('" OR "')}"${prefix === undefined ? '' : ` OR "${prefix}"*`}`;
  return within ? `(${any}) AND ("${within.join('" OR "')}")` : any;
}
