import { describe, expect, test } from 'vitest';
import { askModel } from '../../../e2e/support/ask-model.ts';
import { say, type Answer } from '../../../e2e/support/mock-model.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { UNBILLED } from '../call/failure.ts';

/** The last answer repeats. */
async function answering(...answers: Answer[]) {
  const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
  sandbox.model.respond = () => (answers.length > 1 ? answers.shift()! : answers[0]!);
  return { core, mock: sandbox.model };
}
const usage = { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: 3, cache_creation_input_tokens: 4 };

describe('replies', () => {
  test('one request gives the text and its usage', async () => {
    const { core, mock } = await answering({ content: [say('<aud'), say('it/>')], usage });
    const asked = askModel(core);
    expect(await asked.reply).toEqual({ ok: true, text: '<audit/>' });
    expect(asked.usage()).toEqual({
      model: expect.stringContaining('haiku'),
      input: 100,
      output: 20,
      cacheRead: 3,
      cacheWrite: 4,
      reasoning: null,
    });
    expect(mock.requests).toMatchObject([{ task: { kind: 'notes' }, body: { max_tokens: 4000 } }]);
  });

  test.each<[string, Answer, object]>([
    ['is cut off', { content: [say('Part')], stopReason: 'max_tokens', usage }, { fault: 'reply', text: 'Part' }],
    ['is refused', { content: [say('No')], stopReason: 'refusal', usage }, { fault: 'input', text: 'No' }],
    [
      'fills the context',
      { content: [say('Part')], stopReason: 'model_context_window_exceeded', usage },
      { fault: 'input' },
    ],
    ['is empty', { content: [], usage }, { ok: true, text: '' }],
    ['is dropped', { content: [say('Part')], drop: true, usage }, { fault: 'unclear' }],
  ])('the CLI makes no second request after a reply that %s', async (_, answer, reply) => {
    const { core, mock } = await answering(answer);
    const asked = askModel(core);
    expect(await asked.reply).toMatchObject(reply);
    expect(mock.requests).toHaveLength(1);
    expect(asked.usage()?.input).toBe(100);
  });
});

describe("the user's own Claude Code settings", () => {
  async function withSettings({ env, ...rest }: Record<string, unknown>, model?: string) {
    const { core, sandbox } = await testCore({ observer: { kind: 'claude', auth: 'claude-code', model } });
    const settings = { ...rest, env: { ANTHROPIC_AUTH_TOKEN: 'dummy-gateway', ...(env as object) } };
    sandbox.write('.claude/settings.json', JSON.stringify(settings));
    return { core, mock: sandbox.model };
  }

  test('do not lift the limits of a call', async () => {
    const { core, mock } = await withSettings({
      model: 'opus',
      effortLevel: 'high',
      outputStyle: 'Explanatory',
      fallbackModel: ['opus'],
      env: {
        CLAUDE_CODE_EFFORT_LEVEL: 'max',
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: '64000',
        CLAUDE_CODE_MAX_RETRIES: '5',
        MAX_THINKING_TOKENS: '30000',
        ANTHROPIC_MODEL: 'opus',
        CLAUDE_CODE_EXTRA_BODY: JSON.stringify({ model: 'claude-opus-4-5', max_tokens: 64_000 }),
      },
    });
    mock.respond = () => ({ status: 529, type: 'overloaded_error', message: 'Overloaded' });
    await askModel(core).reply;
    expect(mock.requests).toMatchObject([
      { body: { model: expect.stringContaining('haiku'), max_tokens: 4000, output_config: { effort: 'low' } } },
    ]);
    expect(mock.requests[0]?.raw).not.toContain('Explanatory');
  });

  test.each(['haiku', 'claude-haiku-4-5'])(
    'that leave out %s stop the call before another model gets it',
    async (model) => {
      const { core, mock } = await withSettings({ availableModels: ['opus'] }, model);
      const asked = askModel(core);
      expect(await asked.reply).toMatchObject({
        fault: 'provider',
        reason: expect.stringMatching(/opus.* in place of/),
      });
      expect(asked.usage()).toEqual(UNBILLED);
      expect(mock.requests).toEqual([]);
    },
  );

  test.each([
    ['haiku', { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'glm-air' }, 'glm-air'],
    ['Sonnet[1m]', {}, 'sonnet'],
    ['claude-haiku-4-5', {}, 'claude-haiku-4-5'],
    ['gateway/small', {}, 'gateway/small'],
  ])('may say what %s means', async (model, env, sent) => {
    const { core, mock } = await withSettings({ env }, model);
    expect(await askModel(core).reply).toMatchObject({ ok: true });
    expect(mock.requests).toMatchObject([{ body: { model: expect.stringContaining(sent) } }]);
  });
});

describe('errors', () => {
  test.each([
    [401, 'authentication_error', 'invalid x-api-key', 'provider', 'API key'],
    [429, 'rate_limit_error', 'Slow down', 'provider', '429'],
    [529, 'overloaded_error', 'Overloaded', 'provider', 'Overloaded'],
    [404, 'not_found_error', 'model: haiku', 'provider', 'model'],
    [400, 'invalid_request_error', 'Your credit balance is too low', 'provider', 'balance'],
    [400, 'invalid_request_error', 'You have reached your specified API usage limits.', 'provider', 'limits'],
    [400, 'invalid_request_error', 'prompt is too long: 250000 tokens > 200000 maximum', 'input', 'too long'],
    [400, 'invalid_request_error', 'Nothing for dummy-key', 'unclear', 'Nothing for [key]'],
    [500, 'api_error', 'Internal server error', 'unclear', '500'],
    [413, 'request_too_large', 'Request exceeds the maximum size', 'input', 'too large'],
    [429, 'rate_limit_error', 'Request too large for this organization', 'input', 'too large'],
  ])('%i %s "%s" has the fault %s, and costs nothing', async (status, type, message, fault, reason) => {
    const { core } = await answering({ status, type, message });
    const asked = askModel(core);
    expect(await asked.reply).toEqual({ ok: false, fault, reason: expect.stringContaining(reason) });
    expect(asked.usage()).toEqual(UNBILLED);
  });

  test("a proxy's error page is not shown as HTML", async () => {
    const { core } = await answering({ status: 502, raw: '<html><body><h1>Down</h1></body></html>' });
    expect(await askModel(core).reply).toMatchObject({ reason: expect.stringMatching(/^[^<]*502[^<]*$/) });
  });

  test('a refused connection costs nothing; what a dropped one cost is unknown', async () => {
    const { core, mock } = await answering();
    mock.respond = () => Promise.reject(new Error('hang up'));
    const dropped = askModel(core);
    expect(await dropped.reply).toMatchObject({ fault: 'unclear' });
    expect(dropped.usage()).toBeUndefined();

    mock.close();
    const refused = askModel(core);
    expect(await refused.reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining('refused') });
    expect(refused.usage()).toEqual(UNBILLED);
  });

  test('an abort closes the request, and leaves the input counted and the output unknown', async () => {
    const { core, mock } = await answering({ content: [say('Thinking')], hang: true, usage });
    const asked = askModel(core);
    await expect.poll(asked.usage).toMatchObject({ input: 100, output: null });
    asked.abort();
    await expect(asked.reply).rejects.toThrow('aborted');
    await expect.poll(() => mock.requests).toMatchObject([{ open: false }]);
  });

  test('an abort before the child starts costs nothing', async () => {
    const { core, mock } = await answering('unused');
    const asked = askModel(core);
    asked.abort();
    await expect(asked.reply).rejects.toThrow('aborted');
    expect(asked.usage()).toEqual(UNBILLED);
    expect(mock.requests).toEqual([]);
  });
});
