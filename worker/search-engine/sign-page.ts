// Signs are kept by dimension, so that one 32-bit word holds a dimension of 32 passages, and one operation compares
// them all. A scan reads only the dimensions in which the query is strongest. That is quicker than reading all, and
// orders passages better, since the sign of a value near zero is noise.
import type { Leaders } from './leaders.ts';
import { DIMENSIONS } from './model.ts';
import { SIGN_WORDS } from './vectors.ts';

/** Of 32 passages each. */
const BLOCKS = 125;
export const PAGE_SIZE = BLOCKS * 32;
/** They are added four at a time, to a count of seven bits. */
const COMPARED = 124;

interface SignQuery {
  /** Where each dimension that is compared starts in a page. */
  starts: Int32Array;
  /** For each, what turns a stored sign into 1 if it agrees with the query's. */
  flips: Int32Array;
}

export function signQuery(vector: Float32Array): SignQuery {
  const strongest = [...vector.entries()].sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).slice(0, COMPARED);
  return {
    starts: Int32Array.from(strongest, ([dimension]) => dimension * BLOCKS),
    flips: Int32Array.from(strongest, ([, value]) => (value > 0 ? 0 : -1)),
  };
}

/** The signs of some passages, with the id of each one's document. The first of a block has a word's highest bit. */
export class SignPage {
  size = 0;
  readonly #ids = new Int32Array(PAGE_SIZE);
  readonly #signs = new Int32Array(DIMENSIONS * BLOCKS);

  /** Takes passages from `from` on, with their signs as `signsOf` gives them. Returns the first that did not fit. */
  fill(ids: number[], signs: Int32Array, from: number): number {
    const square = new Int32Array(32);
    while (from < ids.length && this.size < PAGE_SIZE) {
      const [block, first] = [this.size >> 5, this.size & 31];
      const count = Math.min(32 - first, ids.length - from);
      for (let word = 0; word < SIGN_WORDS; word++) {
        square.fill(0);
        for (let each = 0; each < count; each++) square[first + each] = signs[(from + each) * SIGN_WORDS + word] ?? 0;
        transpose(square);
        for (let bit = 0, at = word * 32 * BLOCKS + block; bit < 32; bit++, at += BLOCKS)
          this.#signs[at] = (this.#signs[at] ?? 0) | (square[bit] ?? 0);
      }
      this.#ids.set(ids.slice(from, from + count), this.size);
      this.size += count;
      from += count;
    }
    return from;
  }

  /** Offers each passage at the level of how many of its signs agree with the query's. */
  scan(query: SignQuery, leaders: Leaders, admits: (id: number) => boolean): void {
    const counts = new Int32Array(7);
    for (let block = 0; block * 32 < this.size; block++) {
      countAgreeing(this.#signs, block, query, counts);
      for (let better = above(counts, leaders.bar); better !== 0;) {
        const place = Math.clz32(better);
        better ^= 1 << (31 - place);
        const id = this.#ids[block * 32 + place] ?? 0;
        if (id === 0 || !admits(id)) continue;
        const level = counts.reduce((sum, bits, power) => sum | (((bits >>> (31 - place)) & 1) << power), 0);
        if (level > leaders.bar) leaders.offer(id, level);
      }
    }
  }
}

/** Counts for 32 passages at once, as a circuit of adders would: `counts[n]` gets bit n of each one's count. */
function countAgreeing(signs: Int32Array, block: number, { starts, flips }: SignQuery, counts: Int32Array): void {
  let ones = 0;
  let twos = 0;
  let fours = 0;
  let eights = 0;
  let sixteens = 0;
  let thirtyTwos = 0;
  let sixtyFours = 0;
  for (let at = 0; at < COMPARED; at += 4) {
    const a = (signs[(starts[at] ?? 0) + block] ?? 0) ^ (flips[at] ?? 0);
    const b = (signs[(starts[at + 1] ?? 0) + block] ?? 0) ^ (flips[at + 1] ?? 0);
    const c = (signs[(starts[at + 2] ?? 0) + block] ?? 0) ^ (flips[at + 2] ?? 0);
    const d = (signs[(starts[at + 3] ?? 0) + block] ?? 0) ^ (flips[at + 3] ?? 0);
    const firstTwo = majority(ones, a, b);
    ones ^= a ^ b;
    const secondTwo = majority(ones, c, d);
    ones ^= c ^ d;
    const four = majority(twos, firstTwo, secondTwo);
    twos ^= firstTwo ^ secondTwo;
    const eight = fours & four;
    const sixteen = eights & eight;
    const thirtyTwo = sixteens & sixteen;
    sixtyFours |= thirtyTwos & thirtyTwo;
    thirtyTwos ^= thirtyTwo;
    sixteens ^= sixteen;
    eights ^= eight;
    fours ^= four;
  }
  counts[0] = ones;
  counts[1] = twos;
  counts[2] = fours;
  counts[3] = eights;
  counts[4] = sixteens;
  counts[5] = thirtyTwos;
  counts[6] = sixtyFours;
}

/** The carry when three bits are added. */
function majority(a: number, b: number, c: number): number {
  return (a & b) | (c & (a ^ b));
}

/** A bit for each of the 32 counts that is above the bar. */
function above(counts: Int32Array, bar: number): number {
  let found = 0;
  for (let power = 0; power < counts.length; power++) {
    const bits = counts[power] ?? 0;
    found = (bar >> power) & 1 ? found & bits : found | bits;
  }
  return found;
}

/** Mirrors 32 words of 32 bits on their diagonal, by swapping ever smaller corners. */
function transpose(square: Int32Array): void {
  for (let width = 16, mask = 0xffff; width > 0; width >>= 1, mask ^= mask << width) {
    for (let row = 0; row < 32; row = (row + width + 1) & ~width) {
      const upper = square[row] ?? 0;
      const lower = square[row + width] ?? 0;
      const swapped = (upper ^ (lower >>> width)) & mask;
      square[row] = upper ^ swapped;
      square[row + width] = lower ^ (swapped << width);
    }
  }
}
