export interface Random {
  /** From 0 up to, but not including, 1. */
  next: () => number;
  /** Both ends included. */
  int: (low: number, high: number) => number;
  pick: <Item>(items: readonly Item[]) => Item;
}

/** The same seed gives the same numbers. */
export function seeded(seed: number): Random {
  let state = seed >>> 0;
  const next = (): number => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  for (let warmUp = 0; warmUp < 8; warmUp++) next();
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return { next, int, pick: <Item>(items: readonly Item[]) => items[int(0, items.length - 1)] as Item };
}
