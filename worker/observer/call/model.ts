import type { Usage } from '../../contract/usage.ts';
import { estimateTokens } from '../../text/text.ts';

export interface Prompt {
  system: string;
  user: string;
}

/**
 * Whose fault a failed call is, which decides what the queue does:
 * - `provider`: login, billing, rate limit, outage, unknown model, missing executable. It pauses, and no attempt is used.
 * - `input`: refused or too long. The batch is split.
 * - `reply`: anything else about this one call. It uses an attempt.
 */
export type Fault = 'provider' | 'input' | 'reply';

export type ModelReply = { ok: true; text: string } | { ok: false; fault: Fault; reason: string; text?: string };

export interface CallOptions {
  signal: AbortSignal;
  onUsage: (usage: Usage) => void;
}

/**
 * One fresh, bounded call. It reports the call's totals so far through `onUsage`: zeros if the provider turned it
 * away unbilled, and nothing if the spend is unknown. On abort it ends the request at once and rejects.
 */
export type Model = (prompt: Prompt, options: CallOptions) => Promise<ModelReply>;

export const MAX_OUTPUT_TOKENS = 4000;

/** What Claude Code adds to each request. */
const OVERHEAD_TOKENS = 600;

export function inputTokensOf({ system, user }: Prompt): number {
  return estimateTokens(system) + estimateTokens(user) + OVERHEAD_TOKENS;
}

/** The most that one request with this prompt can use. */
export function reservationFor(prompt: Prompt): number {
  return inputTokensOf(prompt) + MAX_OUTPUT_TOKENS;
}
