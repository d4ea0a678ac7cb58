import { expect, test } from 'vitest';
import { never, observerReply, say, type Responder } from '../../e2e/support/mock-model.ts';
import { testQueue } from '../../e2e/support/test-queue.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { MINUTE } from '../core/clock.ts';
import { releaseClaims } from '../jobs/failures.ts';

const withModel = (respond: Responder, dailyTokens?: number) => testQueue('claude', respond, dailyTokens);

test.each([
  ['prose', 'Sure! Here is what happened.', /./],
  ['cut-off XML', '<observation type="bugfix"><title>Half', /observation|title/],
  ['the wrong kind', '<skip_summary reason="none"/>', /wrong kind/],
])('%s fails after three attempts with the reply kept, and Retry mends it', async (_, reply, reason) => {
  const { ask, batch, drain, messages, model } = await withModel(() => reply);
  batch(['make']);
  await drain();
  expect(model.requests).toHaveLength(3);
  expect(await ask('messages.get', { id: 1 })).toMatchObject({
    status: 'failed',
    rawReply: reply,
    failedReason: expect.stringMatching(reason),
  });
  expect((await ask('status')).health).toBe('failing');

  model.respond = (request) => observerReply(request);
  expect(await ask('jobs.retry', { reason: (await ask('jobs.failures'))[0]!.reason })).toBe(1);
  await drain();
  expect(await messages()).toMatchObject({ failed: 0, summarized: 1 });
  expect((await ask('status')).health).toBe('idle');
});

test('a job that fails twice still gets its third attempt, and a skip succeeds', async () => {
  const { ask, batch, drain, model } = await withModel(() =>
    model.requests.length < 3 ? 'Hm.' : '<skip_observation reason="routine"/>',
  );
  batch(['ls']);
  await drain();
  expect(await ask('status')).toMatchObject({ messages: { summarized: 1, failed: 0 }, memories: 0 });
});

test('the next attempt says what was wrong with the last reply', async () => {
  const { batch, drain, messages, model } = await withModel((request) =>
    request.task?.text.includes('could not be used') ? observerReply(request) : '<skip_summary reason="none"/>',
  );
  batch(['make']);
  await drain();
  expect(await messages()).toMatchObject({ summarized: 1, failed: 0 });
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1]?.task?.text).toMatch(/<\/task>\n.*<problem>wrong kind of reply: expected &lt;observation>/);
});

test.each([
  [401, 'authentication_error'],
  [429, 'rate_limit_error'],
])('a %i pauses at no attempt, probes with one job, and then all drains', async (status, type) => {
  const { ask, batch, clock, core, drain, messages, model } = await withModel(() => ({ status, type, message: 'No' }));
  for (const command of ['a', 'b', 'c', 'd']) batch([command]);
  const idleAfter = (requests: number) =>
    expect
      .poll(() => [model.requests.length, core.db.value("SELECT count(*) FROM jobs WHERE phase = 'queued'")])
      .toEqual([requests, 4]);
  await idleAfter(3);
  for (let probe = 1; probe <= 3; probe++) {
    clock.advance(MINUTE);
    await idleAfter(3 + probe);
  }
  expect(await ask('status')).toMatchObject({ health: 'paused', paused: { cause: 'provider' } });
  expect(core.db.value('SELECT total(attempts) FROM jobs')).toBe(0);

  model.respond = (request) => observerReply(request);
  await drain();
  expect(await messages()).toMatchObject({ summarized: 4, failed: 0 });
  expect((await ask('status')).paused).toBeNull();
});

test('a batch that is too long is split until the bad message fails alone', async () => {
  const tooLong = {
    status: 400,
    type: 'invalid_request_error',
    message: 'prompt is too long: 300000 tokens > 200000 maximum',
  };
  const { ask, batch, drain, messages } = await withModel((request) =>
    request.task?.text.includes('poison') ? tooLong : '<skip_observation reason="x"/>',
  );
  batch(['one', 'two', 'poison', 'four']);
  await drain();
  expect(await messages()).toMatchObject({ summarized: 3, failed: 1 });
  expect((await ask('jobs.list', { status: 'failed' })).items).toMatchObject([
    { messages: [{ label: 'poison' }], parts: 3 },
  ]);
});

test('three extracts run at once; Stop ends their requests, and they can be resumed', async () => {
  const { ask, batch, drain, messages, model, open } = await withModel(() => ({
    content: [{ type: 'text', text: '<obs' }],
    hang: true,
  }));
  for (const command of ['a', 'b', 'c', 'd', 'e']) batch([command]);
  const jobs = async () => (await ask('jobs.list', { status: 'pending' })).items;
  await expect.poll(async () => (await jobs()).filter(({ tokens }) => tokens).length).toBe(3);
  expect((await jobs()).map(({ phase }) => phase)).toEqual([
    'extracting',
    'extracting',
    'extracting',
    'queued',
    'queued',
  ]);

  await ask('jobs.stop', { sessionId: 's1' });
  await expect.poll(open).toBe(0);
  expect(await messages()).toMatchObject({ pending: 0, failed: 0, cancelled: 5 });
  await expect
    .poll(async () => (await ask('usage.report', { days: 1 })).total)
    .toMatchObject({ calls: 3, tokens: { input: expect.toSatisfy((n) => n > 0) } });

  model.respond = (request) => observerReply(request);
  await ask('jobs.resume', { sessionId: 's1' });
  await drain();
  expect((await messages()).summarized).toBe(5);
});

test('a call that hangs is ended at its deadline, and long fruitless work is a stall', async () => {
  const { ask, batch, clock, model, open } = await withModel(() => ({ content: [say('<obs')], hang: true }));
  batch(['a']);
  for (const attempts of [1, 2]) {
    await expect.poll(open).toBe(1);
    await expect
      .poll(async () => (await ask('jobs.list', { status: 'pending' })).items[0]?.tokens)
      .toBeGreaterThan((attempts - 1) * model.requests[0]!.raw.length * 0.3);
    clock.advance(3 * MINUTE);
    await expect
      .poll(async () => (await ask('jobs.list', { status: 'pending' })).items[0])
      .toMatchObject({ attempts, phase: 'queued' });
    await expect.poll(open).toBe(0);
    clock.advance(10_000);
  }
  expect(await ask('status')).toMatchObject({ health: 'failing', problems: [{ key: 'stall' }] });
  expect(model.requests.length).toBeGreaterThan(1);
});

test('a provider that never begins to answer pauses the queue at no attempt', async () => {
  const { ask, batch, clock, core, open } = await withModel(never);
  batch(['a']);
  await expect.poll(open).toBe(1);
  clock.advance(3 * MINUTE);
  await expect.poll(async () => (await ask('status')).paused?.reason).toContain('did not answer');
  expect(core.db.value('SELECT attempts FROM jobs')).toBe(0);
});

test('a job that is in flight at five crashes fails', async () => {
  const { ask, batch, core } = await withModel(never, 0);
  batch(['a']);
  for (let crash = 0; crash < 5; crash++) {
    core.db.sql("UPDATE jobs SET phase = 'extracting', claimed_by = 'a dead launch' WHERE phase = 'queued'").run();
    releaseClaims(core, 'this launch');
  }
  expect(await ask('jobs.failures')).toEqual([
    { reason: expect.stringContaining('5 times'), messages: 1, retryable: true },
  ]);
});

test('a quiet spell seals a turn that never ends, and a long turn is split into parts', async () => {
  const { ask, clock, turn } = await testWorker();
  turn({ prompt: 'Go', commands: Array.from({ length: 120 }, (_, index) => `step ${index}`) });
  await expect
    .poll(async () => (await ask('jobs.list', { status: 'pending' })).items)
    .toMatchObject([{ open: true, part: 3, parts: 3 }]);
  clock.advance(MINUTE);
  await expect.poll(async () => (await ask('status')).messages).toMatchObject({ pending: 0, summarized: 121 });
});
