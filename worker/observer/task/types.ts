import type { MemoryDraft, SummarySections } from '../../contract/memory.ts';
import type { ToolCall } from '../../tool-calls/call.ts';

/** What an observer is given of a turn: one batch to extract from, or all of it to summarize. */
export interface TurnMaterial {
  /** The top of the working tree, for shortening paths. */
  root: string;
  /** The prompts that are this job's own messages; for a summary, all of the turn's. */
  prompts: string[];
  /** The turn's other prompts. They are context: another batch answers for them. */
  otherPrompts: string[];
  calls: ToolCall[];
  /** The last calls before these: of the turn's earlier batches, or for a summary, of the turn before. */
  earlierCalls: ToolCall[];
  /** The agent's last reply: empty if the turn was cut short, null while it goes on. */
  reply: string | null;
  /** The turn before, to which a prompt such as "option 2" refers. */
  previous?: Exchange;
}

export interface Exchange {
  turnId: number;
  prompts: string[];
  reply: string;
  /** The commands that the user has run themselves since. */
  usersCommands: ToolCall[];
}

export interface NoteMaterial {
  path: string;
  text: string;
}

/** Of a rule, `quote` is what the model says that the user typed, until the pipeline has looked for it. */
export type ParsedObservation = MemoryDraft & { quote?: string; everywhere?: boolean };

export type ParsedSummary =
  { skipped: true; reason: string } | ({ skipped: false; title: string; completed: string } & SummarySections);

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
