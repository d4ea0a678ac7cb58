import { Leaders } from './leaders.ts';
import { DIMENSIONS } from './model.ts';
import { PAGE_SIZE, SignPage, signQuery, type SignQuery } from './sign-page.ts';
import type { Store } from './store.ts';

const ROWS_AT_ONCE = 2000;

/** Finds the documents whose vectors may be nearest to a query's, by the signs of their dimensions. */
export class Neighbours {
  readonly #store: Store;
  readonly #queries = new WeakMap<Float32Array, SignQuery>();
  #pages: SignPage[] = [];
  /** The last row of search_signs that is in memory. */
  #loaded = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Reads the signs that are not in memory yet, and lets other work through meanwhile. */
  async load(): Promise<void> {
    while (this.#loadSome()) await this.#store.nextSlice();
  }

  /** Drops the signs of documents that have gone. The old pages serve until the new ones are loaded. */
  async renew(): Promise<void> {
    const old = this.#pages;
    if (old.length === 0) return;
    const fresh = new Neighbours(this.#store);
    await fresh.load();
    if (this.#pages === old) [this.#pages, this.#loaded] = [fresh.#pages, fresh.#loaded];
  }

  /** Frees the memory, and with it the signs of documents that have gone. */
  forget(): void {
    this.#pages = [];
    this.#loaded = 0;
  }

  nearest(vector: Float32Array, count: number, admits: (id: number) => boolean): number[] {
    const query = this.#queries.get(vector) ?? signQuery(vector);
    this.#queries.set(vector, query);
    const leaders = new Leaders(count);
    for (const page of this.#pages) page.scan(query, leaders, admits);
    return [...new Set(leaders.ids())];
  }

  /** False once nothing is left to load. */
  #loadSome(): boolean {
    const rows = this.#store
      .sql<[position: number, id: number, hex: string]>(
        `SELECT position, id, hex(signs) FROM search_signs WHERE position > ? ORDER BY position LIMIT ${ROWS_AT_ONCE}`,
      )
      .raw()
      .all(this.#loaded);
    this.#loaded = rows.at(-1)?.[0] ?? this.#loaded;
    const ids = rows.flatMap(([, id, hex]) => Array<number>((hex.length * 4) / DIMENSIONS).fill(id));
    const signs = new Int32Array((ids.length * DIMENSIONS) / 32);
    // As text, since a Buffer for each row would cost ten times as much.
    Buffer.from(signs.buffer).write(rows.map((row) => row[2]).join(''), 'hex');
    for (let from = 0; from < ids.length;) {
      let page = this.#pages.at(-1);
      if (!page || page.size === PAGE_SIZE) this.#pages.push((page = new SignPage()));
      from = page.fill(ids, signs, from);
    }
    return rows.length === ROWS_AT_ONCE;
  }
}
