import { MAJOR, scopeToken } from './documents.ts';
import { Leaders } from './leaders.ts';
import { countWithin, hasBit } from './id-list.ts';
import type { Postings } from './postings.ts';
import type { Term } from './query.ts';

export interface WeightedTerm extends Term {
  /** Its inverse document frequency in the scopes that are searched. */
  weight: number;
}

/** Levels for each unit of weight. */
const STEPS = 8;
/** What a document that is not minor gains, so that raw material cannot keep it off the shortlist. */
const MAJOR_GAIN = 1.25;
/** The most that a hint weighs, beside the other terms together. */
const HINT_SHARE = 0.25;
/** For a scope with less than this share of the documents, FTS5 finds its part of a list faster than all of it. */
const SMALL_SCOPE = 0.1;
/** A block has 2 to this power of ids. */
const BLOCK_BITS = 6;

/**
 * The two keyword lanes: first the documents that have all the terms, then those that have any, by the weight
 * of those that they have. FTS5's own ranking would score each document of each term, at ten times the cost.
 */
export class Lanes {
  readonly terms: WeightedTerm[];
  /** For each id, the weight of its terms in the high bits, and in the low seven how many parts it has. */
  readonly #tally: Int32Array;
  /** The highest tally of each block, by which most blocks are passed over. */
  readonly #peaks: Int32Array;
  readonly #parts: number;
  /** The least tally of a document that has all the parts. */
  #complete = 0;
  readonly #ceiling: number;
  readonly #scoped: Int32Array | undefined;
  readonly #major: Int32Array;

  constructor(postings: Postings, terms: Term[], scopes: number[] | undefined) {
    const scoped = scopes && postings.having(scopes.map(scopeToken));
    const total = scoped?.ids.length ?? postings.documents();
    const inScope = scoped?.bits;
    const within = scopes?.length && total < postings.last * SMALL_SCOPE ? scopes.map(scopeToken) : undefined;
    this.#scoped = scoped?.ids;
    const tally = (this.#tally = postings.blankTally());
    this.#peaks = new Int32Array((tally.length >> BLOCK_BITS) + 1);
    const counted = terms.map((term) => {
      const { ids } = postings.having([...term.forms, ...(term.foreign ?? [])], { prefix: term.prefix, within });
      return { term, ids, weight: rarity(Math.min(inScope ? countWithin(ids, inScope) : ids.length, total), total) };
    });
    const subject = counted.reduce((sum, { term, weight }) => sum + (term.whole ? 0 : weight), 0);
    this.terms = counted.map(({ term, ids, weight: byRarity }) => {
      const weight = term.hint ? Math.min(byRarity, subject * HINT_SHARE) : byRarity * (term.share ?? 1);
      const amount = (Math.ceil(weight * STEPS) << 7) | Number(!term.whole);
      addTo(tally, this.#peaks, ids, amount);
      if (!term.whole) this.#complete += amount;
      return { ...term, weight };
    });
    this.#parts = terms.filter(({ whole }) => !whole).length;
    this.#ceiling = Math.ceil(this.terms.reduce((sum, { weight }) => sum + weight * STEPS + 1, 0) * MAJOR_GAIN);
    this.#major = postings.having([MAJOR]).bits;
  }

  /** The best ids that earlier calls have not given. Of equals, the newest. */
  take(count: number, admits: (id: number) => boolean): number[] {
    const leaders = new Leaders(count);
    const tally = this.#tally;
    // Without parts there is no all-terms lane.
    const parts = this.#parts || -1;
    // Most ids fall at the first test: they lack a term, and weigh too little even with the gain.
    let least = 0;
    const scoped = this.#scoped;
    for (let at = (scoped ?? tally).length - 1; at >= 0; at--) {
      const id = scoped ? (scoped[at] ?? 0) : at;
      const sum = tally[id] ?? 0;
      if (sum <= least && (sum & 127) !== parts) {
        const peak = scoped ? Infinity : (this.#peaks[id >> BLOCK_BITS] ?? 0);
        if (peak <= least && (peak < this.#complete || parts < 0)) at = (id >> BLOCK_BITS) << BLOCK_BITS;
        continue;
      }
      const weight = hasBit(this.#major, id) ? Math.ceil((sum >> 7) * MAJOR_GAIN) : sum >> 7;
      const level = (sum & 127) === parts ? this.#ceiling + weight : weight;
      if (level <= leaders.bar || !admits(id)) continue;
      leaders.offer(id, level);
      least = (Math.floor(leaders.bar / MAJOR_GAIN) << 7) | 127;
    }
    const ids = leaders.ids();
    for (const id of ids) tally[id] = 0;
    return ids;
  }
}

/** BM25's inverse document frequency, which is always above 0. */
export function rarity(having: number, total: number): number {
  return Math.log(1 + (total - having + 0.5) / (having + 0.5));
}

function addTo(tally: Int32Array, peaks: Int32Array, ids: Int32Array, amount: number): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    const sum = (tally[id] = (tally[id] ?? 0) + amount);
    peaks[id >> BLOCK_BITS] = Math.max(peaks[id >> BLOCK_BITS] ?? 0, sum);
  }
}
