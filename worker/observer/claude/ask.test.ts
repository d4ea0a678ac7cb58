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

  test('a continuation is joined on, and both requests are counted', async () => {
    const { core } = await answering(
      { content: [say('<aud')], stopReason: 'max_tokens', usage },
      { content: [say('it/>')], usage },
    );
    const asked = askModel(core);
    expect(await asked.reply).toEqual({ ok: true, text: '<audit/>' });
    expect(asked.usage()).toMatchObject({ input: 200, output: 40, cacheRead: 6 });
  });

  test('a dropped stream that is repeated is counted twice and read once', async () => {
    const { core } = await answering(
      { content: [say('<aud')], drop: true, usage },
      { content: [say('<audit/>')], usage },
    );
    const asked = askModel(core);
    expect(await asked.reply).toEqual({ ok: true, text: '<audit/>' });
    expect(asked.usage()).toMatchObject({ input: 200, output: 21 });
  });

  test('a refusal that the CLI gets past is no part of the reply', async () => {
    const { core } = await answering({ content: [say('I cannot')], stopReason: 'refusal' }, '<audit/>');
    expect(await askModel(core).reply).toEqual({ ok: true, text: '<audit/>' });
  });

  test.each([
    ['max_tokens', 'reply', 'cut off'],
    ['refusal', 'input', 'refused'],
  ])('a reply that always ends in %s fails with its text and its spend', async (stopReason, fault, reason) => {
    const { core, mock } = await answering({ content: [say('Part')], stopReason, usage });
    const asked = askModel(core);
    expect(await asked.reply).toMatchObject({
      fault,
      reason: expect.stringContaining(reason),
      text: expect.stringContaining('Part'),
    });
    expect(asked.usage()?.input).toBe(100 * mock.requests.length);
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
    [400, 'invalid_request_error', 'Nothing for dummy-key', 'reply', 'Nothing for [key]'],
  ])('%i %s "%s" is the fault of the %s, and costs nothing', async (status, type, message, fault, reason) => {
    const { core } = await answering({ status, type, message });
    const asked = askModel(core);
    expect(await asked.reply).toEqual({ ok: false, fault, reason: expect.stringContaining(reason) });
    expect(asked.usage()).toEqual(UNBILLED);
  });

  test('a refused connection costs nothing; what a dropped one cost is unknown', async () => {
    const { core, mock } = await answering();
    mock.respond = () => Promise.reject(new Error('hang up'));
    const dropped = askModel(core);
    expect(await dropped.reply).toMatchObject({ fault: 'provider' });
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
