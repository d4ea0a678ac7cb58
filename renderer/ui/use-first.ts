import { useState } from 'react';

/** The item to show until one is chosen: the first, held on to while newer ones arrive above it. */
export function useFirst<Item>(items: Item[], keyOf: (item: Item) => string, settled: boolean): Item | undefined {
  const [held, setHeld] = useState<string>();
  const first = items.find((item) => keyOf(item) === held) ?? items[0];
  const key = settled && first ? keyOf(first) : undefined;
  if (key !== held) setHeld(key);
  return first;
}
