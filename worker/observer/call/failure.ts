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

/** Whose fault an HTTP error is, where the provider says nothing more exact. */
export function faultOfStatus(status: number): Fault {
  if (status === 413) return 'input';
  return status === 400 || status === 422 ? 'reply' : 'provider';
}

/** A provider may echo the key. One as short as the "none" that local servers are given is a word, and no secret. */
export function withoutKey(text: string, key?: string): string {
  return redactSecrets(key && key.length >= 8 ? text.replaceAll(key, '[key]') : text);
}

/** A provider's words, fit to show as a reason. */
export function quoted(message: string, key?: string): string {
  return oneLine(withoutKey(message, key), 400);
}
