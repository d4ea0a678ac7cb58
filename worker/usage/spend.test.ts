import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import table from './prices.json' with { type: 'json' };
import { loadPrices } from './prices.ts';
import { addSpend, NO_SPEND, spendOf, type Entry } from './spend.ts';

const prices = await loadPrices();
const UNKNOWN = { model: null, input: null, output: null, cacheRead: null, cacheWrite: null, reasoning: null };
const spend = (entry: Partial<Entry>) => spendOf({ ...UNKNOWN, at: Date.parse('2027-01-01'), ...entry }, prices);
const HAIKU = { model: 'claude-haiku-4-5-20251001', input: 10_000, output: 1000 };

test('a call is priced by kind of token, with reasoning counted once', () => {
  expect(spend({ ...HAIKU, cacheRead: 5000, cacheWrite: 4000, reasoning: 500 })).toMatchObject({
    total: 20_000,
    cost: expect.closeTo(0.01 + 0.005 + 0.0005 + 0.005, 9),
    contextShare: 0.1,
    unpricedCalls: 0,
  });
});

test('the table agrees with its source, for long prompts and earlier dates too', () => {
  let compared = 0;
  for (const { id } of table.models)
    for (const day of ['2025-06-01', '2026-04-01', '2027-01-01'])
      for (const input of [1000, 150_000, 400_000]) {
        const timestamp = new Date(day);
        const source = calcPrice({ input_tokens: input, output_tokens: 500 }, id, { timestamp });
        if (!source) continue;
        const { cost } = spend({ model: id, input, output: 500, at: timestamp.getTime() });
        expect(cost, `${id} on ${day} with ${input}`).toBeCloseTo(source.total_price, 9);
        compared++;
      }
  expect(compared).toBeGreaterThan(1000);
});

test.each([
  ['anthropic/claude-haiku-4.5', 'claude-haiku-4-5'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5'],
  ['claude-sonnet-5[1m]', 'claude-sonnet-5'],
  ['haiku', table.aliases.haiku],
  ['GPT-4o-mini-2024-07-18', 'gpt-4o-mini'],
  ['anthropic/claude-haiku-4.5:free', undefined],
  ['llama3.1:8b', undefined],
  ['constructor', undefined],
])('%s is priced as %s', (name, id) => {
  expect(prices.find(name)?.id).toBe(id);
});

test('what is unknown is never zero', () => {
  const unheard = spend({});
  const unlisted = spend({ ...HAIKU, model: 'my-own-model' });
  const aborted = spend({ ...HAIKU, output: null });
  const turnedAway = spend({ input: 0, output: 0 });
  expect(unheard).toMatchObject({ unknownCalls: 1, cost: null, tokens: { input: null }, contextShare: null });
  expect(unlisted).toMatchObject({ unknownCalls: 0, unpricedCalls: 1, total: 11_000, cost: null, contextShare: null });
  expect(aborted).toMatchObject({ total: 10_000, cost: null, tokens: { output: null } });
  expect(turnedAway).toMatchObject({ cost: 0, unpricedCalls: 0 });
  expect(addSpend(NO_SPEND, unheard)).toEqual(unheard);
  expect(addSpend(turnedAway, unlisted)).toMatchObject({ calls: 2, cost: null });
  expect(addSpend(spend(HAIKU), unlisted)).toMatchObject({ cost: 0.015, unpricedCalls: 1, total: 22_000 });
});

test('a fold comes to the same however the calls are grouped', () => {
  const count = fc.option(fc.constantFrom(0, 7, 120_000));
  const model = fc.constantFrom(HAIKU.model, 'my-own-model', null);
  const entries = fc.array(fc.record({ model, input: count, output: count, cacheRead: count }), { maxLength: 6 });
  const fold = (some: Partial<Entry>[]) => some.map(spend).reduce(addSpend, NO_SPEND);
  const grouped = fc.property(entries, entries, (a, b) => {
    const whole = fold([...a, ...b]);
    expect(addSpend(fold(b), fold(a))).toEqual({ ...whole, cost: whole.cost && expect.closeTo(whole.cost, 9) });
  });
  fc.assert(grouped, { seed: 3, numRuns: 500 });
});
