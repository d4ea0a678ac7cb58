import type { Core } from '../../core/core.ts';
import { apiKey } from '../call/api-key.ts';
import { quoted, turnedAway, withoutKey } from '../call/failure.ts';
import { MAX_OUTPUT_TOKENS, type CallOptions, type ModelReply, type Prompt } from '../call/model.ts';
import { bodyOf, faultOf, replyOf, usageOf } from './completion.ts';
import { postJson, type Posted } from './post.ts';

/** One chat completion from any OpenAI-compatible endpoint. */
export async function askOpenAi(core: Core, prompt: Prompt, options: CallOptions): Promise<ModelReply> {
  const { baseUrl, model } = core.settings.observer;
  // No default address: captured text goes only where the user has said.
  if (!baseUrl) return turnedAway(options, 'Set observer.baseUrl to the endpoint, such as http://localhost:11434/v1.');
  if (!model) return turnedAway(options, 'Set observer.model to the name of a model that the endpoint serves.');
  const url = new URL(baseUrl);
  if (url.username || url.password)
    return turnedAway(options, 'observer.baseUrl must hold no password. Save the key in Settings instead.');
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/chat/completions');
  const key = apiKey(core, 'openai');
  if (key && /[^ -~]/.test(key)) return turnedAway(options, 'The API key holds characters that no key has.');

  const messages = [
    { role: 'system', content: prompt.system },
    { role: 'user', content: prompt.user },
  ];
  const post = (limit: string): Promise<Posted> =>
    postJson(url, { model, messages, [limit]: MAX_OUTPUT_TOKENS }, { key, env: core.env, signal: options.signal });
  // Local servers know only `max_tokens`, and would run unbounded. OpenAI's reasoning models refuse it, unbilled.
  let answer = await post('max_tokens');
  if (answer.ok && answer.status === 400 && answer.text.includes('max_completion_tokens'))
    answer = await post('max_completion_tokens');

  const reply = outcomeOf(answer, model, options);
  if (reply.ok) return reply;
  const reason = `${url.host}: ${quoted(reply.reason, key)}`;
  return reply.text ? { ...reply, reason, text: withoutKey(reply.text, key) } : { ...reply, reason };
}

function outcomeOf(answer: Posted, model: string, options: CallOptions): ModelReply {
  if (!answer.ok)
    return answer.sent ? { ok: false, fault: answer.fault, reason: answer.reason } : turnedAway(options, answer.reason);

  const { status, text } = answer;
  const body = bodyOf(text);
  if (body.usage) options.onUsage(usageOf(body.usage, body.model || model));
  if (status < 300 && !body.error) {
    if (body.choices?.[0]) return replyOf(body.choices[0]);
    // A web page means a wrong address, with which no other batch would fare better.
    if (/^\s*</.test(text)) return turnedAway(options, 'The answer is a web page. Check observer.baseUrl.');
    return { ok: false, fault: 'reply', reason: 'The answer is not a chat completion.', text };
  }

  const error = body.error ?? body;
  // OpenRouter sends a late failure as a 200, with the real status inside.
  const code = status < 300 ? Number(error.code) || 500 : status;
  // The words of a 401 often show part of the key.
  const said = code === 401 ? 'The API key is missing or not accepted.' : (error.message ?? text);
  const [fault, reason] = [faultOf(code, error), `${code} ${said}`];
  return status < 300 || body.usage ? { ok: false, fault, reason } : turnedAway(options, reason, fault);
}
