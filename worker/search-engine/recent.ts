import { tokensIn } from './documents.ts';
import type { Store } from './store.ts';

/** At most so many documents are held, and at most so many are read at once. */
const MOST = { held: 3000, read: 200 };

type IdsByToken = Map<string, number[]>;

/**
 * The tokens of the latest documents. One more document outdates every cached list, and FTS5 takes a tenth of a
 * millisecond to say that a list has not grown.
 */
export class Recent {
  readonly #store: Store;
  #settled: IdsByToken = new Map();
  /** What an open transaction may yet roll back. */
  #unsettled: IdsByToken = new Map();
  /** `settled` has the ids above `after`, up to `upTo`. */
  #range = { after: 0, upTo: 0 };
  #isComplete = false;

  constructor(store: Store) {
    this.#store = store;
  }

  refresh(committed: number, last: number): void {
    const { after, upTo } = this.#range;
    if (committed < upTo || committed - upTo > MOST.read || committed - after > MOST.held) this.forget(committed);
    this.#read(this.#settled, this.#range.upTo, committed);
    this.#range.upTo = committed;
    this.#unsettled = new Map();
    this.#isComplete = last - committed <= MOST.read;
    if (this.#isComplete) this.#read(this.#unsettled, committed, last);
  }

  /** Starts again above this id. */
  forget(after: number): void {
    this.#settled = new Map();
    this.#range = { after, upTo: after };
  }

  /** As `Postings.having`, for the ids above `after`. Undefined if it does not reach back so far. */
  having(tokens: string[], after: number, within?: string[]): number[] | undefined {
    if (!this.#isComplete || after < this.#range.after) return undefined;
    const ids = [...this.#withAny(tokens, after)];
    const allowed = within && ids.length > 0 ? this.#withAny(within, after) : undefined;
    return ids.filter((id) => allowed?.has(id) ?? true).sort((a, b) => a - b);
  }

  #withAny(tokens: string[], after: number): Set<number> {
    const ids = new Set<number>();
    for (const part of [this.#settled, this.#unsettled])
      for (const token of tokens) for (const id of part.get(token) ?? []) if (id > after) ids.add(id);
    return ids;
  }

  #read(into: IdsByToken, after: number, upTo: number): void {
    if (after >= upTo) return;
    const rows = this.#store
      .sql<[id: number, tokens: string]>('SELECT id, terms || facets FROM search_documents WHERE id > ? AND id <= ?')
      .raw()
      .all(after, upTo);
    for (const [id, tokens] of rows) {
      for (const token of tokensIn(tokens)) {
        const ids = into.get(token);
        if (ids) ids.push(id);
        else into.set(token, [id]);
      }
    }
  }
}
