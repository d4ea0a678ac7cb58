// Signs are kept by dimension, so that one 32-bit word holds a dimension of 32 passages, and one operation compares
// them all. A scan reads only the dimensions in which the query is strongest. That is quicker than reading all, and
// orders passages better, since the sign of a value near zero is noise.
import type { Leaders } from './leaders.ts';
import { DIMENSIONS } from './model.ts';
import { SIGN_WORDS } from './vectors.ts';

/** Of 32 passages each. */
const BLOCKS = 125;
export const PAGE_SIZE = BLOCKS * 32;
/** A multiple of eight that fits a count. */
const COMPARED = 120;
const COUNT_BITS = 7;

export interface SignQuery {
  /** Where each dimension that is compared starts in a page. */
  starts: number[];
  /** For each, what turns a stored sign into 1 if it agrees with the query's. */
  flips: number[];
}

export function signQuery(vector: Float32Array): SignQuery {
  const strongest = [...vector.entries()].sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).slice(0, COMPARED);
  return {
    starts: strongest.map(([dimension]) => dimension * BLOCKS),
    flips: strongest.map(([, value]) => (value > 0 ? 0 : -1)),
  };
}

/** The signs of some passages, with the id of each one's document. The first of a block has a word's highest bit. */
export class SignPage {
  size = 0;
  readonly #ids = new Int32Array(PAGE_SIZE);
  readonly #signs = new Int32Array(DIMENSIONS * BLOCKS);
  /** Word n of a block has bit n of each of its 32 counts. They are kept, since a prompt is looked up more than once. */
  readonly #counts = new Int32Array(BLOCKS * COUNT_BITS);
  #countedFor: SignQuery | undefined;

  /** Takes passages from `from` on, with their signs as `signsOf` gives them. Returns the first that did not fit. */
  fill(ids: number[], signs: Int32Array, from: number): number {
    const square = new Int32Array(32);
    this.#countedFor = undefined;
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
    const counts = this.#counts;
    if (query !== this.#countedFor) {
      counts.fill(0);
      for (let first = 0; first < COMPARED; first += 8) countEight(this.#signs, counts, query, first);
      this.#countedFor = query;
    }
    for (let block = 0; block * 32 < this.size; block++) {
      for (let better = above(counts, block, leaders.bar); better !== 0;) {
        const place = Math.clz32(better);
        better ^= 1 << (31 - place);
        const id = this.#ids[block * 32 + place] ?? 0;
        if (id === 0 || !admits(id)) continue;
        const level = countAt(counts, block, place);
        if (level > leaders.bar) leaders.offer(id, level);
      }
    }
  }
}

/** Adds eight dimensions to each count, as a circuit of adders would: three bits in, a sum and a carry out. */
function countEight(signs: Int32Array, counts: Int32Array, { starts, flips }: SignQuery, first: number): void {
  const [s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0] = starts.slice(first, first + 8);
  const [f0 = 0, f1 = 0, f2 = 0, f3 = 0, f4 = 0, f5 = 0, f6 = 0, f7 = 0] = flips.slice(first, first + 8);
  for (let block = 0, at = 0; block < BLOCKS; block++, at += COUNT_BITS) {
    const a = (signs[s0 + block] ?? 0) ^ f0;
    const b = (signs[s1 + block] ?? 0) ^ f1;
    const c = (signs[s2 + block] ?? 0) ^ f2;
    const d = (signs[s3 + block] ?? 0) ^ f3;
    const e = (signs[s4 + block] ?? 0) ^ f4;
    const f = (signs[s5 + block] ?? 0) ^ f5;
    const g = (signs[s6 + block] ?? 0) ^ f6;
    const h = (signs[s7 + block] ?? 0) ^ f7;
    let ones = counts[at] ?? 0;
    let twos = counts[at + 1] ?? 0;
    const fours = counts[at + 2] ?? 0;
    const twoOfAB = majority(ones, a, b);
    const twoOfCD = majority((ones ^= a ^ b), c, d);
    const twoOfEF = majority((ones ^= c ^ d), e, f);
    const twoOfGH = majority((ones ^= e ^ f), g, h);
    const firstFour = majority(twos, twoOfAB, twoOfCD);
    const secondFour = majority((twos ^= twoOfAB ^ twoOfCD), twoOfEF, twoOfGH);
    counts[at] = ones ^ g ^ h;
    counts[at + 1] = twos ^ twoOfEF ^ twoOfGH;
    counts[at + 2] = fours ^ firstFour ^ secondFour;
    for (let power = 3, carry = majority(fours, firstFour, secondFour); power < COUNT_BITS; power++) {
      const bits = counts[at + power] ?? 0;
      counts[at + power] = bits ^ carry;
      carry &= bits;
    }
  }
}

/** The carry when three bits are added. */
function majority(a: number, b: number, c: number): number {
  return (a & b) | (c & (a ^ b));
}

/** A bit for each of a block's 32 counts that is above the bar. */
function above(counts: Int32Array, block: number, bar: number): number {
  let found = 0;
  for (let power = 0; power < COUNT_BITS; power++) {
    const bits = counts[block * COUNT_BITS + power] ?? 0;
    found = (bar >> power) & 1 ? found & bits : found | bits;
  }
  return found;
}

function countAt(counts: Int32Array, block: number, place: number): number {
  let count = 0;
  for (let power = 0; power < COUNT_BITS; power++)
    count |= (((counts[block * COUNT_BITS + power] ?? 0) >>> (31 - place)) & 1) << power;
  return count;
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
