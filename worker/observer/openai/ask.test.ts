import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { askModel } from '../../../e2e/support/ask-model.ts';
import { never, type Answer } from '../../../e2e/support/mock-model.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { UNBILLED } from '../call/failure.ts';

const KEY = 'dummy-openai-key';

async function endpoint(answer: Answer = '<audit/>') {
  const { core, sandbox } = await testCore();
  const mock = sandbox.model;
  core.updateSettings({ observer: { kind: 'openai', baseUrl: `${mock.url}/v1`, model: 'small' } });
  core.env.OPENAI_API_KEY = KEY;
  mock.respond = () => answer;
  return { core, mock };
}
const json = (body: unknown, status = 200): Answer => ({ status, raw: JSON.stringify(body) });
const completion = (message: object, finish_reason = 'stop', rest = {}) =>
  json({ choices: [{ message, finish_reason }], ...rest });

test('it sends one bounded request, with the saved key, the environment’s or none', async () => {
  const { core, mock } = await endpoint();
  core.keys = { openai: 'saved-key\n' };
  expect(await askModel(core).reply).toEqual({ ok: true, text: '<audit/>' });
  core.keys = {};
  core.updateSettings({ observer: { baseUrl: `${mock.url}/v1/` } });
  await askModel(core).reply;
  delete core.env.OPENAI_API_KEY;
  core.updateSettings({ observer: { baseUrl: `${mock.url}/v1/chat/completions?api-version=1` } });
  await askModel(core).reply;

  const sent = mock.requests.map(({ headers }) => headers.authorization);
  expect(sent).toEqual(['Bearer saved-key', `Bearer ${KEY}`, undefined]);
  expect(mock.requests[0]).toMatchObject({ task: { kind: 'notes' }, body: { model: 'small', max_tokens: 4000 } });
});

test('a model that refuses max_tokens is asked with max_completion_tokens', async () => {
  const { core, mock } = await endpoint();
  const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  mock.respond = ({ body }) => ('max_tokens' in body ? json({ error: { message } }, 400) : '<audit/>');
  expect(await askModel(core).reply).toEqual({ ok: true, text: '<audit/>' });
  expect(mock.requests[1]?.body).toMatchObject({ max_completion_tokens: 4000 });
});

test.each([
  [
    {
      prompt_tokens: 100,
      completion_tokens: 50,
      prompt_tokens_details: { cached_tokens: 60 },
      completion_tokens_details: { reasoning_tokens: 30 },
    },
    { model: 'small-2026', input: 40, output: 50, cacheRead: 60, cacheWrite: null, reasoning: 30 },
  ],
  [
    { prompt_tokens: 100, completion_tokens: 10, total_tokens: 140, prompt_tokens_details: null },
    { model: 'small-2026', input: 100, output: 40, cacheRead: null, cacheWrite: null, reasoning: null },
  ],
  [undefined, undefined],
  [{ prompt_tokens: -1 }, undefined],
  [{ prompt_tokens: 0, completion_tokens: 0 }, undefined],
])('usage %j', async (usage, expected) => {
  const { core } = await endpoint(completion({ content: 'Hi' }, 'stop', { model: 'small-2026', usage }));
  const asked = askModel(core);
  expect(await asked.reply).toEqual({ ok: true, text: 'Hi' });
  expect(asked.usage()).toEqual(expected);
});

test.each([
  ['<think>Is it <audit>?</think>\n<audit/>', '<audit/>'],
  ['Let me see.</think><audit/>', '<audit/>'],
  ['<summary>It strips </think> now</summary>', '<summary>It strips </think> now</summary>'],
  [[{ type: 'thinking' }, { type: 'text', text: '<audit/>' }], '<audit/>'],
  [null, ''],
])('the content %j is the text %j', async (content, text) => {
  const { core } = await endpoint(completion({ content, reasoning_content: 'Hmm' }));
  expect(await askModel(core).reply).toEqual({ ok: true, text });
});

test.each<[string, Answer, string]>([
  ['on reasoning', completion({ content: '<think>First' }, 'length'), 'reply'],
  ['cut off', completion({ content: '<audit/>' }, 'length'), 'reply'],
  ['refused', completion({ content: null, refusal: 'No' }), 'input'],
  ['not a chat completion', { status: 200, raw: `{"echo": "${KEY}", "choi` }, 'unclear'],
  ['larger than 8 MB', { status: 200, raw: ' '.repeat(8_000_001) }, 'unclear'],
  ['502 Upstream failed', json({ error: { code: 502, message: 'Upstream failed' } }), 'unclear'],
  ['connection was lost', { content: [], drop: true }, 'unclear'],
])('"%s" fails, and what it cost stays unknown', async (reason, answer, fault) => {
  const asked = askModel((await endpoint(answer)).core);
  expect(await asked.reply).toMatchObject({ fault, reason: expect.stringContaining(reason) });
  expect(JSON.stringify(await asked.reply)).not.toContain(KEY);
  expect(asked.usage()).toBeUndefined();
});

test.each<[string, Answer, string]>([
  [
    '401 The API key is missing or not accepted.',
    json({ error: { message: 'Wrong key: dummy-***-key' } }, 401),
    'provider',
  ],
  ['403 [key] is blocked', json({ error: { message: `${KEY} is blocked` } }, 403), 'unclear'],
  ['429 Too many tokens a minute', json({ error: { message: 'Too many tokens a minute' } }, 429), 'provider'],
  ['404 model "small" not found', json({ error: 'model "small" not found' }, 404), 'provider'],
  ['400 small is not a valid model', json({ error: { message: 'small is not a valid model' } }, 400), 'unclear'],
  ['400 API key not valid', json([{ error: { code: 400, message: 'API key not valid' } }], 400), 'unclear'],
  ['503 Loading', { status: 503, raw: 'Loading' }, 'unclear'],
  ['504 It took too long', { status: 504, raw: 'It took too long' }, 'unclear'],
  ['502 Bad Gateway', { status: 502, raw: '<html><body><h1>nginx</h1></body></html>' }, 'unclear'],
  ['500 Internal Server Error', json({ trace: { at: 1 } }, 500), 'unclear'],
  ['422 No such route', json({ detail: 'No such route' }, 422), 'unclear'],
  [
    '429 Request too large',
    json(
      {
        error: {
          code: 'rate_limit_exceeded',
          message: 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 41000.',
        },
      },
      429,
    ),
    'input',
  ],
  [
    '413 Reduce it',
    json({ error: { code: 'rate_limit_exceeded', message: 'Reduce it, or see billing' } }, 413),
    'input',
  ],
  ['400 Insufficient Balance', json({ error: { message: 'Insufficient Balance' } }, 400), 'provider'],
  ['429 Limited upstream', json({ error: { code: 429, message: 'Limited upstream' } }), 'provider'],
  ['307', { status: 307, raw: '' }, 'provider'],
  ['Check the base URL.', { status: 200, raw: '<!doctype html>' }, 'provider'],
  ['400 Shorten it', json({ error: { code: 'context_length_exceeded', message: 'Shorten it' } }, 400), 'input'],
  ['400 Over the context length', json({ object: 'error', message: 'Over the context length' }, 400), 'input'],
  ['400 Odd', json({ error: { message: 'Odd' } }, 400), 'unclear'],
])('"%s" fails, and costs nothing', async (reason, answer, fault) => {
  const asked = askModel((await endpoint(answer)).core);
  expect(await asked.reply).toEqual({ ok: false, fault, reason: expect.stringContaining(reason) });
  expect(asked.usage()).toEqual(UNBILLED);
});

test('a server that is down, or a setting that is missing, is named', async () => {
  const { core, mock } = await endpoint();
  const expectReason = async (reason: string) => {
    const asked = askModel(core);
    expect(await asked.reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining(reason) });
    expect(asked.usage()).toEqual(UNBILLED);
  };
  core.updateSettings({ observer: { baseUrl: mock.url.replace('http', 'https') } });
  await expectReason('cannot be reached');
  mock.close();
  await expectReason('cannot be reached (connect ECONNREFUSED');
  core.updateSettings({ observer: { baseUrl: mock.url.replace('//', '//me:secret@') } });
  await expectReason('no password');
  core.updateSettings({ observer: { model: null } });
  await expectReason('no model');
  core.updateSettings({ observer: { baseUrl: null } });
  await expectReason('no base URL');
});

test('an https address goes through the proxy, and one on plain http does not', async () => {
  const { core, mock } = await endpoint();
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  core.env.HTTP_PROXY = core.env.HTTPS_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  expect(await askModel(core).reply).toMatchObject({ ok: true });

  core.updateSettings({ observer: { baseUrl: mock.url.replace('http', 'https') } });
  const asked = askModel(core);
  expect(await asked.reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining('403') });
  expect(asked.usage()).toEqual(UNBILLED);
  expect(tunnels).toEqual([new URL(mock.url).host]);
});

test('an abort closes the request', async () => {
  const { core, mock } = await endpoint();
  mock.respond = never;
  const asked = askModel(core);
  await expect.poll(() => mock.requests).toHaveLength(1);
  asked.abort();
  await expect(asked.reply).rejects.toThrow('aborted');
  await expect.poll(() => mock.requests[0]?.open).toBe(false);
  expect(asked.usage()).toBeUndefined();
});

test('a reply that ends in an error fails, even if it parses', async () => {
  const { core } = await endpoint(completion({ content: '<audit/>' }, 'error'));
  expect(await askModel(core).reply).toMatchObject({ ok: false, fault: 'unclear' });
});

test.each([{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }, { finish_reason: 'SAFETY', message: null }])(
  'the choice %j is a refusal, and its usage is booked',
  async (choice) => {
    const usage = { prompt_tokens: 900, completion_tokens: 0 };
    const asked = askModel((await endpoint(json({ choices: [choice], usage }))).core);
    expect(await asked.reply).toMatchObject({ ok: false, fault: 'input' });
    expect(asked.usage()).toMatchObject({ input: 900, output: 0 });
  },
);

test('usage is booked from a body whose choices make no sense', async () => {
  const asked = askModel(
    (await endpoint(json({ choices: 'none', usage: { prompt_tokens: 9, completion_tokens: 2 } }))).core,
  );
  expect(await asked.reply).toMatchObject({ ok: false, fault: 'unclear' });
  expect(asked.usage()).toMatchObject({ input: 9, output: 2 });
});

const words = (count: number): string => 'the retry loop '.repeat(count / 3);

test.each([
  ['far fewer tokens than it has words', words(30_000), { prompt_tokens: 5000 }, false],
  ['a round count that is a little low', words(3900), { prompt_tokens: 4096 }, false],
  ['a round count, in Japanese', 'キャッシュを削除する'.repeat(1500), { prompt_tokens: 2048 }, false],
  ['a count that is low but possible', words(3900), { prompt_tokens: 4300 }, true],
  ['a token for each word of Hindi', 'किताबों की सूची '.repeat(1000), { prompt_tokens: 3400 }, true],
  ['few tokens for a long rule', '='.repeat(30_000), { prompt_tokens: 1100 }, true],
  ['most of it as cached', words(9000), { prompt_tokens: 9500, prompt_tokens_details: { cached_tokens: 8000 } }, true],
])('a server that reports %s', async (_, text, counts, wasWhole) => {
  const { core } = await endpoint(
    completion({ content: 'Hi' }, 'stop', { usage: { ...counts, completion_tokens: 1 } }),
  );
  expect(await askModel(core, text).reply).toMatchObject(
    wasWhole ? { ok: true } : { fault: 'input', reason: expect.stringContaining('larger context') },
  );
});
