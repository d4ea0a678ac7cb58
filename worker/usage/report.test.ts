import { expect, test } from 'vitest';
import { testCore } from '../../e2e/support/test-core.ts';
import type { Stage, Usage } from '../contract/usage.ts';
import { startOfDay, systemClock } from '../core/clock.ts';
import { bookCall, recordUsage } from './ledger.ts';
import { estimateOf, spendOfConversation, usageReport } from './report.ts';

const NOON = new Date(2027, 2, 15, 12).getTime();
/** One and a half cents. */
const CALL = { model: 'claude-haiku-4-5', input: 10_000, output: 1000, cacheRead: 0, cacheWrite: 0, reasoning: null };

async function ledger() {
  let now = NOON;
  let id = 0;
  const { core } = await testCore({ observer: { kind: 'claude' } }, { ...systemClock, now: () => now });
  core.db.sql("INSERT INTO projects (id, name) VALUES (1, 'shop'), (2, 'blog')").run();
  const book = (at: number, projectId: number, stage: Stage, usage: Usage | undefined) => {
    now = at;
    recordUsage(core, bookCall(core, stage, 5000, { id: ++id, projectId, sessionId: `in ${projectId}` }), usage);
    now = NOON;
  };
  return { core, book };
}

test('the ledger folds by local day, project, stage and conversation', async () => {
  const { core, book } = await ledger();
  book(startOfDay(NOON, -2) - 1, 1, 'extract', CALL);
  book(startOfDay(NOON, -2), 1, 'extract', CALL);
  book(startOfDay(NOON), 1, 'audit', CALL);
  book(NOON, 1, 'extract', CALL);
  book(NOON, 2, 'summarize', undefined);

  expect(await usageReport(core, { days: 3 })).toMatchObject({
    total: { calls: 4, unknownCalls: 1, total: 33_000, cost: expect.closeTo(0.045, 9), contextShare: 0.055 },
    byDay: [
      { day: '2027-03-13', spend: { calls: 1 } },
      { day: '2027-03-14', spend: { calls: 0, cost: 0 } },
      { day: '2027-03-15', spend: { calls: 3 } },
    ],
    byProject: [
      { project: 'shop', spend: { calls: 3 } },
      { project: 'blog', spend: { calls: 1, cost: null } },
    ],
    byStage: [{ stage: 'extract', spend: { calls: 2 } }, { stage: 'audit' }, { stage: 'summarize' }],
    budget: { dailyTokens: 2_000_000, used: 27_000, estimatedCost: expect.closeTo(2.8, 9) },
  });
  expect(await usageReport(core, { days: 3, projectId: 2 })).toMatchObject({
    total: { calls: 1, cost: null },
    budget: { used: 27_000 },
  });
  expect(await spendOfConversation(core, 'in 1')).toMatchObject({ calls: 4, total: 44_000 });
});

test('a long ledger is read whole, and other work runs meanwhile', async () => {
  const { core, book } = await ledger();
  core.db.transaction(() => {
    for (let call = 0; call < 6000; call++) book(NOON + (call % 2), 1, 'extract', CALL);
  });
  await usageReport(core, { days: 1 });
  let ranMeanwhile = false;
  setImmediate(() => (ranMeanwhile = true));
  expect((await usageReport(core, { days: 1 })).total).toMatchObject({ calls: 6000, total: 66_000_000 });
  expect(ranMeanwhile).toBe(true);
});

test('an estimate adds replies and audits, at the price of the model in use if that is known', async () => {
  const { core, book } = await ledger();
  const work = { jobs: 10, inputTokens: 100_000 };
  const before = await estimateOf(core, work);
  expect(before.tokens).toBeGreaterThan(work.inputTokens);
  expect(before.cost).toBeGreaterThan(0);

  book(NOON, 1, 'extract', CALL);
  const { tokens, cost } = await estimateOf(core, work);
  expect(cost).toBeGreaterThan(tokens / 1e6);
  expect(cost).toBeLessThan((5 * tokens) / 1e6);

  core.updateSettings({ observer: { kind: 'openai', model: 'llama3.1:8b' } });
  expect(await estimateOf(core, work)).toEqual({ jobs: 10, tokens, cost: null });
});
