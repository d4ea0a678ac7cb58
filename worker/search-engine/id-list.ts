const MAX_ID = 2 ** 31 - 1;

/** Document ids in rising order. */
export class IdList {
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
  replaceAbove(kept: number, ids: ArrayLike<number>): void {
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

export function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const roomy = new Int32Array(Math.ceil(length * 1.1));
  roomy.set(array);
  return roomy;
}

/** The ids that are in either list, in rising order. */
export function union(one: Int32Array, other: Int32Array): Int32Array {
  if (one.length === 0 || other.length === 0) return one.length > 0 ? one : other;
  const ids = new Int32Array(one.length + other.length);
  let length = 0;
  for (let a = 0, b = 0; a < one.length || b < other.length;) {
    const id = (ids[length++] = Math.min(one[a] ?? MAX_ID, other[b] ?? MAX_ID));
    if (one[a] === id) a++;
    if (other[b] === id) b++;
  }
  return ids.subarray(0, length);
}
