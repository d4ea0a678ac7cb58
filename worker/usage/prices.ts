import type { Tokens } from '../contract/usage.ts';

/** US dollars for a million tokens. */
export interface Price {
  /** The day, in UTC, from which it holds. */
  from?: string;
  /** It holds for prompts of more tokens than this. */
  above?: number;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface PricedModel {
  id: string;
  /** A regular expression for the names that providers report for it. */
  match: string;
  window?: number;
  /** The last one that holds applies. */
  prices: Price[];
}

/** prices.json, which scripts/update-prices.ts writes. */
export interface PriceTable {
  date: string;
  source: string;
  /** The newest model of each family that Claude Code takes by name, such as `haiku`. */
  aliases: Record<string, string>;
  models: PricedModel[];
}

export interface Prices {
  date: string;
  /** Undefined for a model that the table does not know. */
  find(model: string): PricedModel | undefined;
}

export async function loadPrices(): Promise<Prices> {
  const table = await import('./prices.json', { with: { type: 'json' } });
  return pricesOf(table.default);
}

function pricesOf({ date, aliases, models }: PriceTable): Prices {
  const found = new Map<string, PricedModel | undefined>();
  const search = (model: string): PricedModel | undefined => {
    const name = makersName(model);
    // A tag such as `:free` or `:8b` marks an offer or a local copy, to which the list price does not apply.
    if (name.includes(':')) return undefined;
    return models.find(({ id, match }) => id === aliases[name] || new RegExp(match).test(name));
  };
  return {
    date,
    find(model) {
      if (!found.has(model)) found.set(model, search(model));
      return found.get(model);
    },
  };
}

/** Without what routers and clouds add: `anthropic/claude-…`, `us.anthropic.claude-…-v1:0`, `claude-…[1m]`. */
function makersName(model: string): string {
  return model.toLowerCase().replace(/^.*(?:\/|anthropic\.)|-v\d+:\d+$|\[1m\]$/g, '');
}

export function priceOf({ prices }: PricedModel, at: number, promptTokens: number): Price | undefined {
  return prices.findLast(({ from, above = -1 }) => promptTokens > above && (!from || at >= Date.parse(from)));
}

/** A cache count that was not reported is inside the input's. */
export function costAt(price: Price, { input, output, cacheRead, cacheWrite }: Partial<Tokens>): number {
  const prompt = (input ?? 0) * price.input + (cacheRead ?? 0) * price.cacheRead + (cacheWrite ?? 0) * price.cacheWrite;
  return (prompt + (output ?? 0) * price.output) / 1e6;
}
