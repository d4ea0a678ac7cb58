import { expect, test } from 'vitest';
import type { Spend } from '../../worker/contract/usage.ts';
import { costOf, estimateText, tokensOf } from './format.ts';

const tokens = { input: null, output: null, cacheRead: null, cacheWrite: null, reasoning: null };
const spend: Spend = {
  calls: 2,
  unknownCalls: 0,
  tokens,
  total: 1500,
  cost: 1.5,
  unpricedCalls: 0,
  contextShare: null,
};

test.each([
  [{}, '1.5K', '$1.50'],
  [{ calls: 0, total: 0, cost: 0 }, '0', '$0.00'],
  [{ cost: 0.00042 }, '1.5K', '$0.0004'],
  [{ unknownCalls: 1, unpricedCalls: 1 }, '≥ 1.5K', '≥ $1.50'],
  [{ unknownCalls: 2, unpricedCalls: 2, total: 0, cost: null }, 'unknown', 'unknown'],
])('only nothing is shown as zero: %o', (change, shownTokens, shownCost) => {
  expect([tokensOf({ ...spend, ...change }), costOf({ ...spend, ...change })]).toEqual([shownTokens, shownCost]);
});

test('an estimate for an unknown model has no price', () => {
  expect(estimateText({ jobs: 1, tokens: 2000, cost: null })).toBe('1 job, about 2K tokens, at an unknown price');
});
