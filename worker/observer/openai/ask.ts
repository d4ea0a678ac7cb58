import type { Core } from '../../core/core.ts';
import type { ModelTarget } from '../call/target.ts';
import { faultOfError, quoted, turnedAway, withoutKey } from '../call/failure.ts';
import { type CallOptions, type ModelReply, outputLimitOf, type Prompt } from '../call/model.ts';
import { bodyOf, replyOf, usageOf } from './completion.ts';
import { overflowOf } from './overflow.ts';
import { http, postJson, type Posted } from './post.ts';

/** One chat completion from any OpenAI-compatible endpoint. */
export async function askOpenAi(
  core: Core,
  { baseUrl, model, key }: ModelTarget,
  prompt: Prompt,
  options: CallOptions,
): Promise<ModelReply> {
  // No default address: captured text goes only where the user has said.
  if (!baseUrl) return turnedAway(options, 'The observer has no base URL. Set one, such as http://localhost:11434/v1.');
  if (!model) return turnedAway(options, 'The observer has no model. Name one that the endpoint serves.');
  const url = new URL(baseUrl);
  if (url.username || url.password)
    return turnedAway(options, 'The base URL must hold no password. Save the key in Settings instead.');
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/chat/completions');
  if (key && /[^ -~]/.test(key)) return turnedAway(options, 'The API key holds characters that no key has.');

  const messages = [
    { role: 'system', content: prompt.system },
    { role: 'user', content: prompt.user },
  ];
  const post = (limit: string): Promise<Posted> =>
    postJson(url, { model, messages, [limit]: outputLimitOf(prompt) }, { key, env: core.env, signal: options.signal });
  // Local servers know only `max_tokens`, and would run unbounded. OpenAI's reasoning models refuse it, unbilled.
  let answer = await post('max_tokens');
  if (answer.ok && answer.status === 400 && answer.text.includes('max_completion_tokens'))
    answer = await post('max_completion_tokens');

  const reply = outcomeOf(answer, model, prompt, options);
  if (reply.ok) return reply;
  const reason = (reply.fault === 'reply' ? '' : `${url.host}: `) + quoted(reply.reason, key);
  return reply.text ? { ...reply, reason, text: withoutKey(reply.text, key) } : { ...reply, reason };
}

function outcomeOf(answer: Posted, model: string, prompt: Prompt, options: CallOptions): ModelReply {
  if (!answer.ok)
    return answer.sent ? { ok: false, fault: 'unclear', reason: answer.reason } : turnedAway(options, answer.reason);

  const { status, text } = answer;
  const body = bodyOf(text);
  const usage = body.usage ? usageOf(body.usage, body.model || model) : undefined;
  if (usage) options.onUsage(usage);
  const isPage = text.trimStart().startsWith('<');
  if (status < 300 && !body.error) {
    const choice = body.choices?.[0];
    if (choice) return (usage && overflowOf(prompt, usage, choice.finish_reason === 'length')) ?? replyOf(choice);
    // A web page means a wrong address, with which no other batch would fare better.
    if (isPage) return turnedAway(options, 'The answer is a web page. Check the base URL.');
    return { ok: false, fault: 'unclear', reason: 'The answer is not a chat completion.', text };
  }

  const error = body.error ?? body;
  // OpenRouter sends a late failure as a 200, with the real status inside.
  const code = status < 300 ? Number(error.code) || 500 : status;
  // A proxy's error page, or JSON of another shape, says no more to the user than its status does.
  const said = error.message || body.detail || (isPage || /^\s*[[{]/.test(text) ? '' : text.trim());
  const fault = faultOfError(code, [error.code, error.type, said].join(' '));
  // The words of a 401 often show part of the key.
  const reason = `${code} ${code === 401 ? 'The API key is missing or not accepted.' : said || (http.STATUS_CODES[code] ?? '')}`;
  const mayBeBilled = usage !== undefined || (status < 300 && fault !== 'provider');
  return mayBeBilled ? { ok: false, fault, reason } : turnedAway(options, reason, fault);
}
