import type { Usage } from '../../contract/usage.ts';
import { estimateTokens } from '../../text/text.ts';

export interface Prompt {
  system: string;
  user: string;
  /** `MAX_OUTPUT_TOKENS` by default. */
  outputLimit?: number;
}

/**
 * Whose fault a failed call is, which decides what the queue does:
 * - `provider`: login, billing, rate limit, overload, wrong address, missing executable. It pauses, at no attempt.
 * - `input`: refused or too long. The batch is split.
 * - `reply`: the model answered, but not with something that can be used. It uses an attempt.
 * - `unclear`: any other error, which an outage, a wrong setting or this one input could cause. A trial call tells.
 */
export type Fault = 'provider' | 'input' | 'reply' | 'unclear';

export type ModelReply = { ok: true; text: string } | { ok: false; fault: Fault; reason: string; text?: string };

export interface CallOptions {
  signal: AbortSignal;
  onUsage: (usage: Usage) => void;
}

/**
 * One fresh call, which is billed for one request at most. It reports the call's totals so far through `onUsage`: zeros if the provider turned it
 * away unbilled, and nothing if the spend is unknown. On abort it ends the request at once and rejects.
 */
export type Model = (prompt: Prompt, options: CallOptions) => Promise<ModelReply>;

export const MAX_OUTPUT_TOKENS = 4000;

/** What Claude Code, or a server's chat template, adds to each request. */
const OVERHEAD_TOKENS = 600;

export function outputLimitOf({ outputLimit = MAX_OUTPUT_TOKENS }: Prompt): number {
  return outputLimit;
}

/** What this prompt is likely to take. */
export function inputTokensOf({ system, user }: Prompt): number {
  return estimateTokens(system) + estimateTokens(user) + OVERHEAD_TOKENS;
}

/** The most that a call can use. No estimate will do: in ids and numbers, a token can be as short as one byte. */
export function reservationFor(prompt: Prompt): number {
  return Buffer.byteLength(prompt.system + prompt.user) + OVERHEAD_TOKENS + outputLimitOf(prompt);
}
