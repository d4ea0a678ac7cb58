import { readFileSync } from 'node:fs';
import { createServer, request, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import type { SettingsPatch } from '../contract/settings.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { MINUTE } from '../core/clock.ts';

const PROMPT = { hook_event_name: 'UserPromptSubmit', session_id: 's1', cwd: '/work/shop', prompt: 'Fix the rounding' };

async function served(settings?: SettingsPatch) {
  const tested = await testWorker(settings);
  const endpoint = () => JSON.parse(readFileSync(tested.core.paths.endpoint, 'utf8'));
  async function call(path: string, body?: unknown, headers: OutgoingHttpHeaders = {}) {
    const { port, token } = endpoint();
    const sent = request({
      host: '127.0.0.1',
      agent: false,
      port,
      path,
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    const [response] = await once(sent.end(typeof body === 'string' ? body : JSON.stringify(body)), 'response');
    return { status: response.statusCode, body: JSON.parse((await text(response)) || 'null') };
  }
  return { ...tested, call, endpoint };
}

test.each([
  [{ authorization: '' }, 401],
  [{ authorization: 'Bearer wrong' }, 401],
  [{ origin: 'http://localhost' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'localhost.example' }, 403],
])('%o is refused, and nothing is stored', async (headers, status) => {
  const { call } = await served();
  for (const path of ['/api/hook', '/mcp']) expect((await call(path, PROMPT, headers)).status).toBe(status);
  expect((await call('/api/status')).body.messages.pending).toBe(0);
});

test('bad requests are answered with their cause', async () => {
  const { call } = await served();
  const refusal = (status: number, cause: string) => ({ status, body: { error: expect.stringContaining(cause) } });
  expect(await call('/api/hook', { ...PROMPT, session_id: 7 })).toEqual(refusal(400, 'session_id'));
  expect(await call('/api/hook', { ...PROMPT, hook_event_name: 'PostToolUse', tool_name: 'Bash' })).toEqual(
    refusal(400, 'tool_use_id'),
  );
  expect(await call('/api/hook', '{"a":')).toEqual(refusal(400, 'not JSON'));
  expect(await call('/api/hook', '{', { 'content-length': 2 ** 30 })).toEqual(refusal(413, '64 MB'));
  expect(await call('/api/search?q=a&limit=many')).toEqual(refusal(400, 'limit'));
  expect(await call('/api/request/settings.update', {})).toEqual(refusal(404, 'no route'));
});

test('a hook takes a BOM, unknown events and 33 MB, and what it stored is searchable at once', async () => {
  const { call } = await served();
  const read = {
    ...PROMPT,
    hook_event_name: 'PostToolUse',
    tool_name: 'Read',
    tool_use_id: 't',
    tool_response: 'x'.repeat(33 * 2 ** 20),
  };
  for (const body of [`\ufeff${JSON.stringify(PROMPT)}\r\n`, { ...PROMPT, hook_event_name: 'SomethingNew' }, read]) {
    expect((await call('/api/hook', body)).status).toBe(204);
  }
  expect((await call('/api/status')).body).toMatchObject({
    messages: { pending: 2 },
    toolCalls: { paired: 1, unpaired: 0 },
  });
  expect((await call('/api/search?q=rounding&project=shop&limit=')).body.results).toMatchObject([
    { kind: 'prompt', sessionId: 's1', project: 'shop' },
  ]);
});

test('a huge hook body is read as a small one is', async () => {
  const { call, core } = await served();
  const filler = 'word '.repeat(1_000_000);
  const bodies = [
    `{"prompt": "${filler}`,
    { ...PROMPT, prompt: `start ${filler}end` },
    { ...PROMPT, session_id: 's2', prompt: `<private>${filler}` },
  ];
  const answers = await Promise.all(bodies.map((body) => call('/api/hook', body)));
  expect(answers).toMatchObject([
    { status: 400, body: { error: expect.stringContaining('not JSON') } },
    { status: 204 },
    { status: 204 },
  ]);
  expect(core.db.values('SELECT body FROM payloads')).toEqual([
    expect.stringMatching(/^start [^]*\[… 4900009 characters cut …\][^]* end$/),
  ]);
  expect(core.db.values('SELECT session_id FROM turns WHERE private')).toEqual(['s2']);
});

test('on a full disk an event is refused, not acknowledged, and the user is told', async () => {
  const { call, core } = await served();
  core.db.connection.pragma('max_page_count = 1');
  const big = { ...PROMPT, prompt: 'word '.repeat(20_000) };
  expect(await call('/api/hook', big)).toEqual({
    status: 507,
    body: { error: expect.stringContaining('disk is full') },
  });
  expect((await call('/api/status')).body).toMatchObject({ health: 'failing', messages: { pending: 0 } });

  core.db.connection.pragma('max_page_count = 1000000');
  expect((await call('/api/hook', big)).status).toBe(204);
  expect((await call('/api/status')).body).toMatchObject({ problems: [], messages: { pending: 1 } });
});

test('session end seals the turn and waits for its summary, which is announced once', async () => {
  const { call, core } = await served({ observer: { kind: 'claude' } });
  const announced: unknown[] = [];
  core.events.on('summaryStoredEvent', (event) =>
    announced.push({ ...event, inTransaction: core.db.connection.inTransaction }),
  );
  expect((await call('/api/session/end', { sessionId: 's1' })).status).toBe(404);

  await call('/api/hook', PROMPT);
  const ended = await call('/api/session/end', { sessionId: 's1' });
  expect(ended).toEqual({ status: 200, body: { sessionId: 's1', messageId: 2, summaryId: expect.any(Number) } });
  expect(await call('/api/session/end', { sessionId: 's1' })).toEqual(ended);
  expect(announced).toEqual([{ sessionId: 's1', messageId: 2, inTransaction: false }]);
});

test('session end says when the summary is late, and why it failed', async () => {
  const { ask, call, clock, core, sandbox } = await served({ observer: { kind: 'claude' } });
  const reply = Promise.withResolvers<string>();
  sandbox.model.respond = () => reply.promise;
  await call('/api/hook', PROMPT);
  const late = call('/api/session/end', { sessionId: 's1' });
  await expect.poll(() => sandbox.model.requests).toHaveLength(2);
  clock.advance(MINUTE);
  expect((await late).status).toBe(504);

  reply.resolve('<summary><completed>x</completed></summary>');
  await expect
    .poll(async () => {
      if (!core.db.value("SELECT 1 FROM jobs WHERE phase = 'extracting'")) clock.advance(MINUTE);
      return (await ask('status')).messages.pending;
    })
    .toBe(0);
  expect(await call('/api/session/end', { sessionId: 's1' })).toMatchObject({
    status: 502,
    body: { error: expect.stringContaining('missing <request>') },
  });
});

test('a taken port is left to its owner, and a new setting moves the port without a restart', async () => {
  const stranger = createServer().listen(0, '127.0.0.1');
  await once(stranger, 'listening');
  onTestFinished(() => void stranger.close());
  const taken = (stranger.address() as AddressInfo).port;

  const { ask, call, endpoint } = await served({ port: taken });
  const first = endpoint().port;
  expect(first).not.toBe(taken);
  await ask('settings.update', { patch: { port: 0 } });
  await expect.poll(() => endpoint().port).not.toBe(first);
  expect((await call('/api/status')).body.port).toBe(endpoint().port);
});
