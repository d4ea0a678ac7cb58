import { oneLine } from '../core/text.ts';
import { redactSecrets } from '../ingest/redact.ts';
import type { CallOptions, Fault, ModelReply, Usage } from './types.ts';

export const UNBILLED: Usage = { model: null, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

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

/** A provider's words, fit to show: they may echo the key. */
export function quoted(message: string, key?: string): string {
  return oneLine(redactSecrets(key ? message.replaceAll(key, '[key]') : message), 400);
}
