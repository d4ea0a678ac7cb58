import type { Spend, Tokens } from '../contract/usage.ts';
import { costAt, priceOf, type Prices } from './prices.ts';

/** One call in the ledger. Its counts are all null if they never arrived. */
export interface Entry extends Tokens {
  model: string | null;
  at: number;
}

const COUNTS = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const;

export const NO_SPEND: Spend = {
  calls: 0,
  unknownCalls: 0,
  tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 },
  total: 0,
  cost: 0,
  unpricedCalls: 0,
  contextShare: null,
};

/** What one call spent, at the prices of its day. */
export function spendOf(entry: Entry, prices: Prices): Spend {
  const { input, output, cacheRead, cacheWrite, reasoning } = entry;
  const prompt = (input ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
  const total = prompt + (output ?? 0);
  const model = entry.model === null ? undefined : prices.find(entry.model);
  const price = model && priceOf(model, entry.at, prompt);

  let cost: number | null = null;
  if (input !== null && output !== null) {
    if (total === 0) cost = 0;
    else if (price) cost = costAt(price, entry);
  }
  return {
    calls: 1,
    unknownCalls: Number(COUNTS.every((count) => entry[count] === null)),
    tokens: { input, output, cacheRead, cacheWrite, reasoning },
    total,
    cost,
    unpricedCalls: Number(cost === null),
    contextShare: model?.window && input !== null ? Math.min(1, total / model.window) : null,
  };
}

/** Two spends as one. A figure stays unknown only if it is unknown in both. */
export function addSpend(a: Spend, b: Spend): Spend {
  if (a.calls === 0) return b;
  if (b.calls === 0) return a;
  return {
    calls: a.calls + b.calls,
    unknownCalls: a.unknownCalls + b.unknownCalls,
    tokens: {
      input: add(a.tokens.input, b.tokens.input),
      output: add(a.tokens.output, b.tokens.output),
      cacheRead: add(a.tokens.cacheRead, b.tokens.cacheRead),
      cacheWrite: add(a.tokens.cacheWrite, b.tokens.cacheWrite),
      reasoning: add(a.tokens.reasoning, b.tokens.reasoning),
    },
    total: a.total + b.total,
    cost: addCost(a, b),
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    contextShare: (a.contextShare ?? -1) > (b.contextShare ?? -1) ? a.contextShare : b.contextShare,
  };
}

function add(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}

/** A call that was turned away costs nothing, and must not make calls of unknown price look free. */
function addCost(a: Spend, b: Spend): number | null {
  const cost = add(a.cost, b.cost);
  return cost === 0 && a.unpricedCalls + b.unpricedCalls > 0 ? null : cost;
}

/** Adds a spend to its group: its job, project, stage or day. */
export function addTo<Key>(groups: Map<Key, Spend>, key: Key, spend: Spend): void {
  groups.set(key, addSpend(groups.get(key) ?? NO_SPEND, spend));
}
