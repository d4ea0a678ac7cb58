import { Readable } from 'node:stream';
import readBody from 'raw-body';
import { reasonOf } from '../../contract/rpc.ts';
import type { Core } from '../../core/core.ts';
import { decode } from '../../core/files.ts';
import { quoted, turnedAway } from '../failure.ts';
import { MAX_OUTPUT_TOKENS, type CallOptions, type ModelReply, type Prompt } from '../types.ts';
import { bodySchema, faultOf, replyOf, usageOf, type Body } from './completion.ts';

interface Endpoint {
  url: URL;
  model: string;
  key: string | undefined;
}

interface Answer {
  status: number;
  text: string;
  /** Empty if the text is not what the API sends. */
  body: Body;
}

const MAX_ANSWER_BYTES = 8_000_000;

/** Failures of a connection over which the request may already have gone. */
const AFTER_SENDING = /^(?:ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT)|HPE_)/;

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
  const key = (core.keys.openai || core.env.OPENAI_API_KEY)?.trim();
  if (key && /[^ -~]/.test(key)) return turnedAway(options, 'The API key holds characters that no key has.');

  const endpoint = { url, model, key };
  let answer: Answer;
  try {
    // Local servers know only `max_tokens`, and would run unbounded. OpenAI's reasoning models refuse it, unbilled.
    answer = await post(endpoint, prompt, 'max_tokens', options.signal);
    if (answer.status === 400 && answer.text.includes('max_completion_tokens'))
      answer = await post(endpoint, prompt, 'max_completion_tokens', options.signal);
  } catch (error) {
    options.signal.throwIfAborted();
    return connectionFailure(endpoint, error, options);
  }
  return outcomeOf(endpoint, answer, options);
}

async function post(endpoint: Endpoint, prompt: Prompt, limit: string, signal: AbortSignal): Promise<Answer> {
  const { url, model, key } = endpoint;
  const messages = [
    { role: 'system', content: prompt.system },
    { role: 'user', content: prompt.user },
  ];
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) },
    body: JSON.stringify({ model, messages, [limit]: MAX_OUTPUT_TOKENS, stream: false }),
    redirect: 'manual',
    signal,
  });
  const stream = Readable.from(response.body ?? []);
  const text = decode(await readBody(stream, { limit: MAX_ANSWER_BYTES }).finally(() => stream.destroy()));
  return { status: response.status, text, body: bodyOf(text) };
}

function bodyOf(text: string): Body {
  try {
    return bodySchema.safeParse(JSON.parse(text)).data ?? {};
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

function outcomeOf({ url, model, key }: Endpoint, { status, text, body }: Answer, options: CallOptions): ModelReply {
  if (body.usage) options.onUsage(usageOf(body.usage, body.model || model));
  const choice = body.choices?.[0];
  if (status < 300 && !body.error) {
    if (choice) return replyOf(choice);
    const reason = `${url.host} did not answer with a chat completion.`;
    // A web page means a wrong address, which no other batch would fare better with.
    if (/^\s*</.test(text)) return turnedAway(options, `${reason} Check observer.baseUrl.`);
    return { ok: false, fault: 'reply', reason, text: quoted(text, key) };
  }

  const error = body.error ?? body;
  // OpenRouter sends a late failure as a 200, with the real status inside.
  const code = status < 300 ? Number(error.code) || 500 : status;
  // The words of a 401 often show part of the key.
  const said =
    code === 401 ? `the API key is ${key ? 'not accepted' : 'missing'}.` : quoted(error.message ?? text, key);
  const reason = `${url.host} answered ${code}${said && `: ${said}`}`;
  const fault = faultOf(code, error);
  return status < 300 || body.usage ? { ok: false, fault, reason } : turnedAway(options, reason, fault);
}

function connectionFailure({ url, key }: Endpoint, error: unknown, options: CallOptions): ModelReply {
  const cause = Object(error instanceof Error ? (error.cause ?? error) : error) as { code?: string; type?: string };
  if (cause.type === 'entity.too.large')
    return { ok: false, fault: 'reply', reason: `${url.host} answered with more than ${MAX_ANSWER_BYTES / 1e6} MB.` };
  const why = quoted(reasonOf(cause) || String(cause.code), key);
  return AFTER_SENDING.test(String(cause.code))
    ? { ok: false, fault: 'provider', reason: `The connection to ${url.host} was lost: ${why}` }
    : turnedAway(options, `${url.host} cannot be reached: ${why}`);
}
