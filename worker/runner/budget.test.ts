import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { never, observerReply, say, type Answer, type ModelRequest } from '../../e2e/support/mock-model.ts';
import { testQueue } from '../../e2e/support/test-queue.ts';
import { DAY, HOUR, startOfDay } from '../core/clock.ts';
import { bookCall, tokensToday } from '../usage/ledger.ts';

const SKIP = '<skip_observation reason="routine"/>';
const ids = (count: number): string => Array.from({ length: count }, () => randomUUID()).join(',');

test('parallel jobs cannot overshoot the budget; a new day, a higher cap or the local observer go on', async () => {
  const cap = 13_000;
  const costly = { content: [say(SKIP)], usage: { prompt_tokens: 600, completion_tokens: 3900 } };
  const { ask, batch, clock, core, messages, model } = await testQueue('openai', () => costly, cap);
  for (let job = 0; job < 12; job++) batch([`job ${job}`]);
  const pausedAfter = (summarized: number) =>
    expect.poll(() => ask('status')).toMatchObject({ paused: { cause: 'budget' }, messages: { summarized } });
  await pausedAfter(2);
  expect(tokensToday(core).counted).toBe(9000);
  expect((await ask('search', { q: 'job' })).results.length).toBeGreaterThan(0);

  clock.advance(DAY + HOUR);
  await pausedAfter(4);
  await ask('settings.update', { patch: { budget: { dailyTokens: (await ask('status')).paused?.neededCap } } });
  await pausedAfter(5);

  await ask('queue.processLocally');
  await expect.poll(messages).toMatchObject({ summarized: 12 });
  await expect.poll(async () => (await ask('status')).paused).toBeNull();
  expect(model.requests).toHaveLength(5);
});

test.each([
  ['claude', 16_000],
  ['openai', 16_000],
  ['openai', 45_000],
] as const)(
  'with %s, a cap of %i holds when each byte is a token and every reply hits its limit',
  async (kind, cap) => {
    let billed = 0;
    const { batch, paused, settle } = await testQueue(
      kind,
      ({ task }): Answer => {
        const input = Buffer.byteLength(task?.text ?? '') + 1000;
        billed += input + 4000;
        const usage = { input_tokens: input, output_tokens: 4000, prompt_tokens: input, completion_tokens: 4000 };
        return { content: [say('<observation>')], stopReason: 'max_tokens', usage };
      },
      cap,
    );
    for (let job = 0; job < 6; job++) batch([`echo ${ids(200)}`]);
    await settle();
    expect(await paused()).toMatchObject({ cause: 'budget' });
    expect(billed).toBeGreaterThan(cap / 2);
    expect(billed).toBeLessThanOrEqual(cap);
  },
);

test('once a provider has billed past its limit, the calls after it leave room for that', async () => {
  const cap = 50_000;
  const reasoning = { content: [say(SKIP)], usage: { completion_tokens: 20_000 } };
  const { batch, core, messages, settle } = await testQueue('openai', () => reasoning, cap);
  batch(['first']);
  await settle();
  for (const job of ['a', 'b', 'c']) batch([job]);
  await settle();
  expect(await messages()).toMatchObject({ summarized: 2 });
  expect(tokensToday(core).counted).toBeLessThanOrEqual(cap);
});

test('a job that is too large for the whole cap is split or waits aside, and holds up no other', async () => {
  const cheap = { content: [say(SKIP)], usage: { prompt_tokens: 100 } };
  const { ask, batch, messages, paused, settle } = await testQueue('openai', () => cheap, 12_000);
  batch(['small', `echo ${ids(300)}`]);
  batch(['behind it']);
  await settle();
  expect(await messages()).toMatchObject({ summarized: 2, pending: 1, failed: 0 });
  expect(await paused()).toMatchObject({ cause: 'budget', reason: expect.stringContaining('Smaller ones go on') });

  batch(['later']);
  await settle();
  expect(await messages()).toMatchObject({ summarized: 3, pending: 1 });
  await ask('settings.update', { patch: { budget: { dailyTokens: (await paused())?.neededCap } } });
  await expect.poll(messages).toMatchObject({ summarized: 4 });
  await expect.poll(paused).toBeNull();
});

test('a large job that does not fit today lets the others past, and goes whole tomorrow', async () => {
  const costly = { content: [say(SKIP)], usage: { prompt_tokens: 600, completion_tokens: 3400 } };
  const { batch, clock, messages, model, paused, settle } = await testQueue('openai', () => costly, 30_000);
  for (const commands of [['first'], ['second'], [`echo ${ids(230)}`, `echo ${ids(230)}`], ['behind it']]) {
    batch(commands);
    await settle();
  }
  expect(await messages()).toMatchObject({ summarized: 3, pending: 2 });
  expect(await paused()).toMatchObject({ cause: 'budget' });
  clock.advance(DAY + HOUR);
  await expect.poll(messages).toMatchObject({ summarized: 5 });
  expect(model.requests).toHaveLength(4);
});

test('the report tells counted, reserved and unknown tokens apart, and leaves out restored calls', async () => {
  const { ask, batch, clock, core, model, open, settle } = await testQueue('openai', () => ({
    content: [say(SKIP)],
    usage: { prompt_tokens: 475 },
  }));
  batch(['counted']);
  await settle();
  bookCall(core, 'extract', 7000);
  bookCall(core, 'extract', 90_000, undefined, clock.now());
  model.respond = never;
  batch(['running']);
  await expect.poll(open).toBe(1);
  const { budget } = await ask('usage.report', { days: 1 });
  expect(budget.reserved).toBeGreaterThan(4000);
  expect(budget).toMatchObject({
    used: 500 + 7000 + budget.reserved,
    unknown: 7000,
    resetsAt: startOfDay(clock.now(), 1),
  });
});

test('work from before the first launch is not sent to the model, and later work that is caught up is', async () => {
  const { clock, drain, model, turn } = await testQueue('openai', (request) => observerReply(request));
  const launch = clock.now();
  clock.advance(2 * DAY);
  turn({ sessionId: 'old', at: launch - 90 * DAY, prompt: 'Ancient', commands: ['ancient'], reply: 'Done.' });
  turn({ sessionId: 'resumed', promptId: 'p', at: launch - DAY, prompt: 'Left open' });
  turn({ sessionId: 'resumed', promptId: 'p', reply: '' });
  await drain();
  expect(model.requests).toEqual([]);
  turn({ sessionId: 'missed', at: launch + DAY, prompt: 'Missed', reply: 'Done.' });
  await drain();
  expect(model.requests.some(({ raw }) => raw.includes('Missed'))).toBe(true);

  clock.advance(-40 * DAY);
  turn({ sessionId: 'now', prompt: 'With the clock set back', reply: 'Done.' });
  await drain();
  expect(model.requests.some(({ raw }) => raw.includes('clock set back'))).toBe(true);
});

describe('a test of an observer', () => {
  const valid = (request: ModelRequest): string => observerReply(request);

  test('uses the address, model and key that it is given, and saves none of them', async () => {
    const { ask, core, model } = await testQueue('claude', valid);
    const observer = { kind: 'openai', baseUrl: `${model.url}/v1`, model: 'typed' };
    expect(await ask('observer.test', { observer, key: 'typed-dummy-key' })).toMatchObject({ model: 'typed' });
    expect(model.requests).toMatchObject([{ headers: { authorization: 'Bearer typed-dummy-key' } }]);
    expect([core.settings.observer.kind, core.keys]).toEqual(['claude', {}]);
  });

  test('can be cancelled', async () => {
    const { ask, open } = await testQueue('openai', never);
    const refused = ask('observer.test').catch((error: unknown) => error);
    await expect.poll(open).toBe(1);
    await ask('observer.cancelTest');
    expect(await refused).toMatchObject({ message: 'The test was cancelled.' });
    await expect.poll(open).toBe(0);
  });

  test('keeps within the cap', async () => {
    const { ask, model } = await testQueue('openai', valid, 3000);
    await expect(ask('observer.test')).rejects.toThrow('no room');
    expect(model.requests).toEqual([]);
  });
});
