/** Keeps the ids with the highest levels, which are small whole numbers. Of equals, those offered first stay. */
export class Leaders {
  /** An id must be above this level to be worth offering. */
  bar = 0;
  readonly #count: number;
  readonly #byLevel = new Map<number, number[]>();
  #above = 0;

  constructor(count: number) {
    this.#count = count;
  }

  offer(id: number, level: number): void {
    const equals = this.#byLevel.get(level);
    if (equals) equals.push(id);
    else this.#byLevel.set(level, [id]);
    this.#above++;
    while (this.#above >= this.#count) this.#above -= this.#byLevel.get(++this.bar)?.length ?? 0;
  }

  /** Best first. */
  ids(): number[] {
    return [...this.#byLevel]
      .filter(([level]) => level >= this.bar)
      .sort(([a], [b]) => b - a)
      .flatMap(([, ids]) => ids)
      .slice(0, this.#count);
  }
}
