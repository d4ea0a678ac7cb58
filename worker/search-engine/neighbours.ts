import { Leaders } from './leaders.ts';
import { DIMENSIONS } from './model.ts';
import type { Store } from './store.ts';
import { SIGN_WORDS, signsOf } from './vectors.ts';

/** Passages: for each, its document's id and the sign of each dimension. */
interface Page {
  ids: Int32Array;
  signs: Int32Array;
}

const PAGE_ROWS = 4000;

/** Finds the documents whose vectors may be nearest to a query's, by scanning one bit for each dimension. */
export class Neighbours {
  readonly #store: Store;
  #pages: Page[] = [];
  /** The last row of search_signs that is in memory. */
  #loaded = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Reads the signs that are not in memory yet, and lets other work through between pages. */
  async load(): Promise<void> {
    while (this.#loadPage()) await this.#store.nextSlice();
  }

  /** Frees the memory, and with it the signs of documents that have gone. */
  forget(): void {
    this.#pages = [];
    this.#loaded = 0;
  }

  nearest(query: Float32Array, count: number, admits: (id: number) => boolean): number[] {
    const wanted = signsOf(query);
    const leaders = new Leaders(count);
    for (const { ids, signs } of this.#pages) {
      for (let passage = 0; passage < ids.length; passage++) {
        const agreement = DIMENSIONS - hamming(signs, passage * SIGN_WORDS, wanted);
        const id = ids[passage] ?? 0;
        if (agreement > leaders.bar && admits(id)) leaders.offer(id, agreement);
      }
    }
    return [...new Set(leaders.ids())];
  }

  /** False once nothing is left to load. */
  #loadPage(): boolean {
    const rows = this.#store
      .sql<[position: number, id: number, hex: string]>(
        `SELECT position, id, hex(signs) FROM search_signs WHERE position > ? ORDER BY position LIMIT ${PAGE_ROWS}`,
      )
      .raw()
      .all(this.#loaded);
    const last = rows.at(-1);
    if (!last) return false;
    this.#loaded = last[0];
    const unfilled = (this.#pages.at(-1)?.ids.length ?? PAGE_ROWS) < PAGE_ROWS ? this.#pages.pop() : undefined;
    const ids = rows.flatMap(([, id, hex]) => Array<number>(hex.length / 8 / SIGN_WORDS).fill(id));
    const signs = new Int32Array(((unfilled?.ids.length ?? 0) + ids.length) * SIGN_WORDS);
    signs.set(unfilled?.signs ?? []);
    // As text, since a Buffer for each row would cost ten times as much.
    Buffer.from(signs.buffer, unfilled?.signs.byteLength).write(rows.map((row) => row[2]).join(''), 'hex');
    this.#pages.push({ ids: Int32Array.from([...(unfilled?.ids ?? []), ...ids]), signs });
    return rows.length === PAGE_ROWS;
  }
}

function hamming(signs: Int32Array, start: number, wanted: Int32Array): number {
  // Bits are counted in each byte at once; twelve words cannot overflow a byte.
  let bytes = 0;
  for (let word = 0; word < SIGN_WORDS; word++) {
    let bits = (signs[start + word] ?? 0) ^ (wanted[word] ?? 0);
    bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    bytes = (bytes + ((bits + (bits >>> 4)) & 0x0f0f0f0f)) | 0;
  }
  const pairs = (bytes & 0x00ff00ff) + ((bytes >>> 8) & 0x00ff00ff);
  return (pairs & 0xffff) + (pairs >>> 16);
}
