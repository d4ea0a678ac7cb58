import type { Usage } from '../../contract/usage.ts';
import { redactSecrets } from '../../text/redact.ts';
import { oneLine } from '../../text/text.ts';
import type { CallOptions, Fault, ModelReply } from './model.ts';

export const UNBILLED: Usage = { model: null, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

export type Failure = Extract<ModelReply, { ok: false }>;

export const REFUSED: Failure = { ok: false, fault: 'input', reason: 'The model refused this input.' };
export const CUT_OFF: Failure = { ok: false, fault: 'reply', reason: 'The reply was cut off at the output limit.' };

/** Ends a call that no model ever worked on. */
export function turnedAway({ onUsage }: CallOptions, reason: string, fault: Fault = 'provider'): ModelReply {
  onUsage(UNBILLED);
  return { ok: false, fault, reason };
}

const ABOUT_THE_INPUT =
  /context[ _](?:length|size|window|limit)|(?:is|input|prompt|request|payload|entity)[ _]too[ _](?:long|large)|too many input tokens|tokens per request|prompt tokens limit|input token count|maximum (?:prompt length|number of tokens)|content[ _](?:filter|policy|management|exists risk)|flagged/i;
/** A small trial call may get through where these hold up a real one, so it would prove nothing. An error may quote the
 * input, so a word as ordinary as "balance" says nothing alone. */
const ABOUT_THE_ACCOUNT =
  /overloaded|(?:rate|usage)[ _]limit|credit balance|insufficient[ _](?:balance|credit|funds|quota)|quota[ _]exceeded/i;
const NEVER_THE_INPUT = new Set([401, 402, 404, 405, 407, 429, 529]);

/**
 * Whose fault an HTTP error is. Its words come before its status: "Request too large" arrives as a 429 from OpenAI,
 * and a spend limit as a 400 from Anthropic. An error that is not known here is left to a trial call.
 */
export function faultOfError(status: number, said: string): Fault {
  if (status === 413 || ABOUT_THE_INPUT.test(said)) return 'input';
  return status < 400 || NEVER_THE_INPUT.has(status) || ABOUT_THE_ACCOUNT.test(said) ? 'provider' : 'unclear';
}

/** A provider may echo the key. One as short as the "none" that local servers are given is a word, and no secret. */
export function withoutKey(text: string, key?: string): string {
  return redactSecrets(key && key.length >= 8 ? text.replaceAll(key, '[key]') : text);
}

/** A provider's words, fit to show as a reason. */
export function quoted(message: string, key?: string): string {
  return oneLine(withoutKey(message, key), 400);
}
