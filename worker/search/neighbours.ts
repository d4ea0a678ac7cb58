import { setImmediate as nextTurn } from 'node:timers/promises';
import { admitsScope, type Filter } from './filter.ts';
import { DIMENSIONS } from './model.ts';
import type { Store } from './schema.ts';
import { SIGN_WORDS, signsOf } from './vectors.ts';

/** A passage in memory: its document's id, its scope, and the sign of each dimension. */
const STRIDE = 2 + SIGN_WORDS;
const PAGE = 4000;

/** Finds the documents whose vectors may be nearest to a query's, by scanning one bit for each dimension. */
export class Neighbours {
  readonly #store: Store;
  #pages: Int32Array[] = [];
  /** The last row of search_signs that is in memory. */
  #loaded = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Frees the memory. The next search reads the signs again, without those of documents that have gone. */
  forget(): void {
    this.#pages = [];
    this.#loaded = 0;
  }

  async nearest(query: Float32Array, filter: Filter, count: number): Promise<number[]> {
    while (this.#loadPage()) await nextTurn();
    const signs = signsOf(query);
    const admitted: boolean[] = [];
    const byDistance = Array.from({ length: DIMENSIONS + 1 }, (): number[] => []);
    // The distance past which nothing can be among the nearest, and how many passages are within it.
    let bar = DIMENSIONS;
    let within = 0;
    for (const page of this.#pages) {
      for (let at = 0; at < page.length; at += STRIDE) {
        const scope = page[at + 1] ?? 0;
        if (!(admitted[scope] ??= admitsScope(filter, scope))) continue;
        const distance = hamming(page, at + 2, signs);
        if (distance > bar) continue;
        byDistance[distance]?.push(page[at] ?? 0);
        within++;
        while (within - (byDistance[bar]?.length ?? 0) >= count) within -= byDistance[bar--]?.length ?? 0;
      }
    }
    return [...new Set(byDistance.slice(0, bar + 1).flat())].slice(0, count);
  }

  /** False once nothing is left to load. */
  #loadPage(): boolean {
    const rows = this.#store
      .sql<[number, number, number, string]>(
        `SELECT position, id, scope, hex(signs) FROM search_signs WHERE position > ? ORDER BY position LIMIT ${PAGE}`,
      )
      .raw()
      .all(this.#loaded);
    if (rows.length === 0) return false;
    // One buffer for the page costs far less than one for each row.
    const bytes = Uint8Array.from(Buffer.from(rows.map((row) => row[3]).join(''), 'hex'));
    const signs = new Int32Array(bytes.buffer);
    const unfilled = (this.#pages.at(-1)?.length ?? Infinity) < PAGE * STRIDE ? this.#pages.pop() : undefined;
    let at = unfilled?.length ?? 0;
    const page = new Int32Array(at + (signs.length / SIGN_WORDS) * STRIDE);
    page.set(unfilled ?? []);
    let read = 0;
    for (const [position, id, scope, hex] of rows) {
      for (const end = read + hex.length / 8; read < end; at += STRIDE) {
        page[at] = id;
        page[at + 1] = scope;
        page.set(signs.subarray(read, (read += SIGN_WORDS)), at + 2);
      }
      this.#loaded = position;
    }
    this.#pages.push(page);
    return rows.length === PAGE;
  }
}

function hamming(page: Int32Array, start: number, signs: Int32Array): number {
  // Bits are counted in each byte at once; twelve words cannot overflow a byte.
  let bytes = 0;
  for (let word = 0; word < SIGN_WORDS; word++) {
    let bits = (page[start + word] ?? 0) ^ (signs[word] ?? 0);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    bytes += (bits + (bits >>> 4)) & 0x0f0f0f0f;
  }
  const pairs = (bytes & 0x00ff00ff) + ((bytes >>> 8) & 0x00ff00ff);
  return (pairs & 0xffff) + (pairs >>> 16);
}
