/** Rewrites worker/usage/prices.json from the installed @pydantic/genai-prices. Update that package first. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  waitForUpdate,
  type MatchLogic,
  type ModelInfo,
  type ModelPrice,
  type TieredPrices,
} from '@pydantic/genai-prices';
import { format, resolveConfig } from 'prettier';
import type { Price, PricedModel, PriceTable } from '../worker/usage/prices.ts';

/** Those who make the models. Routers and clouds charge about the same, under names that lead back to these. */
const MAKERS = ['anthropic', 'openai', 'google', 'mistral', 'x-ai'];
const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'];
/** Not chat models, or open weights, which cost what their host asks and nothing at home. */
const LEFT_OUT = /embed|image|audio|realtime|tts|transcribe|whisper|moderation|live|voxtral|ocr|gemma|oss|\.ft|:/;

const ROOT = join(import.meta.dirname, '..');
const TARGET = join(ROOT, 'worker/usage/prices.json');

function patternOf(match: MatchLogic): string {
  const literal = (text: string): string => text.toLowerCase().replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  if ('or' in match) return match.or.map(patternOf).join('|');
  if ('and' in match) return `^${match.and.map((part) => `(?=.*(?:${patternOf(part)}))`).join('')}`;
  if ('equals' in match) return `^${literal(match.equals)}$`;
  if ('starts_with' in match) return `^${literal(match.starts_with)}`;
  if ('ends_with' in match) return `${literal(match.ends_with)}$`;
  return 'contains' in match ? literal(match.contains) : match.regex;
}

/** One price for short prompts, and one more for each length at which a rate changes. */
function tiersOf(price: ModelPrice, from: string | undefined): Price[] {
  const { input_mtok: input, output_mtok: output } = price;
  if (input === undefined || output === undefined) return [];
  const { cache_read_mtok: read = input, cache_write_mtok: write = input } = price;
  const tiers = [input, output, read, write].flatMap((rate) => (typeof rate === 'number' ? [] : rate.tiers));
  return [undefined, ...new Set(tiers.map(({ start }) => start).sort((a, b) => a - b))].map((above) => {
    const at = (rate: number | TieredPrices): number =>
      typeof rate === 'number'
        ? rate
        : (rate.tiers.findLast(({ start }) => start <= (above ?? -1))?.price ?? rate.base);
    return { from, above, input: at(input), output: at(output), cacheRead: at(read), cacheWrite: at(write) };
  });
}

function pricedModel({ id, match, context_window, prices }: ModelInfo): PricedModel {
  const periods = Array.isArray(prices) ? prices : [{ prices }];
  return {
    id,
    match: patternOf(match),
    window: context_window,
    prices: periods.flatMap(({ constraint, prices: price }) => {
      if (constraint?.type === 'time_of_date')
        throw new Error(`${id} is priced by the hour, which the table cannot say.`);
      return tiersOf(price, constraint?.start_date);
    }),
  };
}

const providers = (await waitForUpdate()) ?? [];
const models = MAKERS.flatMap((maker) =>
  (providers.find(({ id }) => id === maker)?.models ?? [])
    .filter(({ id }) => !LEFT_OUT.test(id) && (maker === 'anthropic' || !id.includes('claude')))
    .map(pricedModel)
    .filter(({ prices }) => prices.length > 0),
);
const newest = (family: string): string[] =>
  models
    .map(({ id }) => id)
    .filter((id) => id.startsWith(`claude-${family}-`))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .slice(-1);

const manifest = readFileSync(join(ROOT, 'node_modules/@pydantic/genai-prices/package.json'), 'utf8');
const { name, version } = JSON.parse(manifest) as { name: string; version: string };
const table: PriceTable = {
  date: new Date().toISOString().slice(0, 10),
  source: `${name} ${version}, copyright Pydantic Services Inc., MIT licence: https://github.com/pydantic/genai-prices`,
  aliases: Object.fromEntries(FAMILIES.flatMap((family) => newest(family).map((id) => [family, id]))),
  models,
};
writeFileSync(TARGET, await format(JSON.stringify(table), { ...(await resolveConfig(TARGET)), filepath: TARGET }));
console.log(`Wrote the prices of ${models.length} models.`);
