import { describe, expect, test } from 'vitest';
import { never, observerReply, say, type Answer, type ModelRequest } from '../../e2e/support/mock-model.ts';
import { testQueue } from '../../e2e/support/test-queue.ts';
import { HOUR, MINUTE, startOfDay } from '../core/clock.ts';

const SKIP = '<skip_observation reason="routine"/>';
const error = (status: number, message: string): Answer => ({ status, type: 'error', message });
const hangUp = (): Promise<never> => Promise.reject(new Error('hang up'));
const isPoisoned = ({ raw }: ModelRequest): boolean => raw.includes('poison');
const jobs = (count: number): string[] => Array.from({ length: count }, (_, job) => `job ${job}`);

describe('one bad item fails alone', () => {
  test.each<['claude' | 'openai', string, () => Answer | Promise<Answer>]>([
    ['openai', '500', () => error(500, 'The server had an error')],
    ['openai', '503', () => error(503, 'Upstream closed')],
    ['openai', '403', () => ({ status: 403, raw: '<html>Blocked by the firewall</html>' })],
    ['openai', '400', () => error(400, 'Invalid character')],
    ['openai', '429', () => error(429, 'Request too large for small on tokens per min')],
    ['openai', '400', () => error(400, "Invalid character in 'SELECT balance, credit, quota FROM billing'")],
    ['openai', '402', () => error(402, 'Prompt tokens limit exceeded: 9000 > 4000')],
    ['openai', '413', () => error(413, 'Too much')],
    ['openai', 'refused', () => ({ status: 200, raw: '{"choices":[{"finish_reason":"content_filter: OTHER"}]}' })],
    ['openai', 'connection was lost', hangUp],
    ['claude', '500', () => error(500, 'Internal server error')],
  ])('%s: %s', async (kind, reason, answer) => {
    const { ask, batch, drain, messages, paused } = await testQueue(kind, (request) =>
      isPoisoned(request) ? answer() : SKIP,
    );
    batch(['one', 'poison']);
    batch(['two']);
    await drain();
    expect(await messages()).toMatchObject({ summarized: 2, failed: 1 });
    expect(await ask('jobs.failures')).toMatchObject([{ reason: expect.stringContaining(reason) }]);
    expect(await paused()).toBeNull();
  });

  test('also if it is in both jobs of the only turn', async () => {
    const { drain, messages, turn } = await testQueue('openai', (request) =>
      isPoisoned(request) ? error(500, 'No') : observerReply(request),
    );
    turn({ prompt: 'poison', commands: ['make'], reply: 'Done.' });
    await drain();
    expect(await messages()).toMatchObject({ summarized: 1, failed: 2 });
  });

  test('also if it is never answered', async () => {
    const { batch, clock, messages, open } = await testQueue('openai', (request) =>
      isPoisoned(request) ? never() : SKIP,
    );
    batch(['poison']);
    await expect
      .poll(() => {
        clock.advance(open() > 0 ? 10 * MINUTE : 10_000);
        return messages();
      })
      .toMatchObject({ failed: 1 });
  });

  test('one that is always turned away for the rate limit lets older work past', async () => {
    const { batch, clock, core, messages, settle } = await testQueue('openai', (request) =>
      isPoisoned(request) ? error(429, 'Rate limit reached') : SKIP,
    );
    for (const job of jobs(8)) batch([job]);
    core.db.sql("UPDATE jobs SET queue = 'background'").run();
    batch(['poison']);
    await expect
      .poll(async () => {
        await settle();
        clock.advance(5 * MINUTE);
        return messages();
      })
      .toMatchObject({ summarized: 8, pending: 1, failed: 0 });
  });
});

describe('an error that every call gets fails nothing', () => {
  test.each<['claude' | 'openai', string, Answer]>([
    ['openai', 'Model Not Exist', error(400, 'Model Not Exist')],
    ['openai', 'No models loaded', error(400, 'No models loaded. Please load a model.')],
    ['openai', 'Unheard of', error(422, 'Unheard of')],
    ['openai', '500', error(500, 'Out of memory')],
    ['openai', 'ordinary size', error(400, "This model's maximum context length is 4096 tokens")],
    ['openai', 'not a chat completion', { status: 200, raw: '{"status":"ok"}' }],
    ['claude', 'Unheard of', error(400, 'Unheard of')],
  ])('%s: %s', async (kind, reason, answer) => {
    const { batch, clock, core, drain, messages, model, paused, settle } = await testQueue(kind, () => answer);
    for (const job of jobs(4)) batch([job, 'more']);
    for (let probe = 0; probe < 4; probe++) {
      await settle();
      expect(await paused()).toMatchObject({ cause: 'provider', reason: expect.stringContaining(reason) });
      clock.advance(5 * MINUTE);
    }
    await settle();
    expect(core.db.row('SELECT count(*) AS jobs, total(attempts + isolated) AS charges FROM jobs')).toEqual({
      jobs: 4,
      charges: 0,
    });

    model.respond = () => SKIP;
    await drain();
    expect(await messages()).toMatchObject({ summarized: 8, failed: 0 });
  });

  test.each<[string, (request: ModelRequest) => Answer | Promise<Answer>]>([
    ['not in the form', () => 'Sure! Here is what happened.'],
    ['connection was lost', ({ task }) => (task ? hangUp() : 'OK')],
  ])('a backlog that the model cannot do pauses, and is not paid for again and again: %s', async (reason, respond) => {
    const { batch, clock, messages, model, paused, settle } = await testQueue('openai', respond);
    for (const job of jobs(40)) batch([job]);
    for (let minute = 0; minute < 30; minute++) {
      await settle();
      clock.advance(MINUTE);
    }
    await settle();
    expect(await paused()).toMatchObject({ cause: 'provider', reason: expect.stringContaining(reason) });
    expect(await messages()).toMatchObject({ pending: 40, failed: 0 });
    expect(model.requests.length).toBeLessThan(30);
  });
});

test('a passing 500 costs a batch neither its context nor its unity', async () => {
  const { batch, core, drain, model } = await testQueue('openai', () =>
    model.requests.length === 1 ? error(500, 'Oops') : SKIP,
  );
  batch(['one', 'two']);
  await drain();
  expect(core.db.sql('SELECT isolated, status FROM jobs').all()).toEqual([{ isolated: 0, status: 'summarized' }]);
});

describe('a server that cuts the prompt without saying so', () => {
  const cutAt =
    (context: number) =>
    ({ raw }: ModelRequest): Answer => ({
      content: [say(SKIP)],
      usage: { prompt_tokens: Math.min(context, Math.ceil(raw.length / 4)) },
    });
  const long = jobs(12).map((job) => `echo ${job} ${'the retry loop '.repeat(300)}`);

  test('gets the batch in parts that it reads whole', async () => {
    const { batch, drain, messages, model } = await testQueue('openai', cutAt(4096));
    batch(long);
    await drain();
    expect(await messages()).toMatchObject({ summarized: 12, failed: 0 });
    const whole = model.requests.filter(({ raw }) => raw.length / 4 < 4096);
    for (const job of jobs(12)) expect(whole.some(({ raw }) => raw.includes(`echo ${job} `))).toBe(true);
  });

  test('pauses the queue if no ordinary job would fit', async () => {
    const { batch, messages, paused, settle } = await testQueue('openai', cutAt(1024));
    batch(long);
    await settle();
    expect((await paused())?.reason).toMatch(/read only 1,024 tokens.*larger context/);
    expect(await messages()).toMatchObject({ pending: 12 });
  });
});

test('hours of lost connections are shown as an outage, and leave room to go on afterwards', async () => {
  const { batch, clock, drain, messages, model, paused, settle } = await testQueue('openai', hangUp, 60_000);
  clock.advance(startOfDay(clock.now(), 1) - clock.now());
  for (const job of jobs(5)) batch([job]);
  for (let time = 0; time < 2 * HOUR; time += 5 * MINUTE) {
    await settle();
    expect(await paused()).toMatchObject({ cause: 'provider', reason: expect.stringContaining('connection was lost') });
    clock.advance(5 * MINUTE);
  }
  model.respond = () => SKIP;
  await drain();
  expect(await messages()).toMatchObject({ summarized: 5, failed: 0 });
});

test('an outage that has used up the cap is still shown as the outage', async () => {
  const { batch, clock, paused, settle } = await testQueue('openai', hangUp, 10_000);
  clock.advance(startOfDay(clock.now(), 1) - clock.now());
  batch(['make']);
  for (let probe = 0; probe < 10; probe++) {
    await settle();
    clock.advance(5 * MINUTE);
  }
  expect(await paused()).toMatchObject({
    cause: 'provider',
    reason: expect.stringMatching(/was lost.*no room for another try/),
  });
});

test.each(['model', 'address', 'key', 'observer'] as const)(
  'calls that hang end at once when the %s is changed',
  async (what) => {
    const { batch, core, messages, model, open, worker } = await testQueue('openai', never);
    for (const job of jobs(4)) batch([job]);
    await expect.poll(open).toBe(3);
    model.respond = () => SKIP;
    if (what === 'key') worker.setKeys({ openai: 'another-dummy-key' });
    else {
      const changes = {
        model: { model: 'other' },
        address: { baseUrl: `${model.url}/v1/` },
        observer: { kind: 'local' },
      } as const;
      core.updateSettings({ observer: changes[what] });
    }
    await expect.poll(messages).toMatchObject({ summarized: 4 });
    await expect.poll(open).toBe(0);
    expect(core.db.value('SELECT total(attempts) FROM jobs')).toBe(0);
  },
);

test('at a server with one slot, the time in its line does not count against a call', async () => {
  const line: (() => void)[] = [];
  const { batch, clock, messages, model, open } = await testQueue(
    'openai',
    () => new Promise((resolve) => line.push(() => resolve(SKIP))),
  );
  for (const job of jobs(3)) batch([job]);
  await expect.poll(open).toBe(3);
  for (const [done, answer] of line.entries()) {
    clock.advance(8 * MINUTE);
    answer();
    await expect.poll(messages).toMatchObject({ summarized: done + 1 });
  }
  expect(model.requests).toHaveLength(3);
});
