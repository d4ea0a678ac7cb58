import type { ToolCall } from '../calls/call.ts';
import type { MemoryDraft, SummarySections } from '../contract/memory.ts';
import type { Tokens } from '../contract/usage.ts';

/** What an observer is given of a turn: one batch to extract from, or all of it to summarize. */
export interface TurnMaterial {
  /** The top of the working tree, for shortening paths. */
  root: string;
  /** The prompts that are this job's own messages; for a summary, all of the turn's. */
  prompts: string[];
  /** The turn's other prompts. They are context: another batch answers for them. */
  otherPrompts: string[];
  calls: ToolCall[];
  /** The last calls of the turn's earlier batches, so that a failure there can be matched with a fix here. */
  earlierCalls: ToolCall[];
  /** The agent's last reply: empty if the turn was cut short, null while it goes on. */
  reply: string | null;
}

export interface NoteMaterial {
  path: string;
  text: string;
}

export type ParsedObservation = MemoryDraft;

export type ParsedSummary =
  { skipped: true; reason: string } | ({ skipped: false; request: string; completed: string } & SummarySections);

/** A candidate that has no verdict is new. `supersedes` says that the two conflict; source time decides which stays. */
export interface Verdict {
  relation: 'duplicate' | 'supersedes';
  /** Counted from 1. */
  candidate: number;
  of: number;
}
export type ParsedAudit = Verdict[];

export type ParseResult =
  | { valid: true; kind: 'observation'; data: ParsedObservation[] }
  | { valid: true; kind: 'summary'; data: ParsedSummary }
  | { valid: true; kind: 'audit'; data: ParsedAudit }
  | { valid: false; reason: string };

export interface Shortlisted extends MemoryDraft {
  id: number;
  at: number;
}

export interface AuditCandidate extends MemoryDraft {
  /** Counted from 1. */
  number: number;
  at: number;
  shortlist: Shortlisted[];
}

export interface Prompt {
  system: string;
  user: string;
}

export interface Usage extends Tokens {
  /** As the provider names it. */
  model: string | null;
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

export const DEFAULT_CLAUDE_MODEL = 'haiku';
