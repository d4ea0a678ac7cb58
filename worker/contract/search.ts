import * as z from 'zod';
import { EVIDENCE_KINDS, MEMORY_TYPES, RESULT_KINDS, type MemoryType } from './memory-kinds.ts';

export { EVIDENCE_KINDS, RESULT_KINDS };
export type ResultKind = (typeof RESULT_KINDS)[number];

export const searchQuerySchema = z.object({
  q: z.string().max(100_000),
  limit: z.int().min(1).max(200).default(20),
  /** A project's name or path. */
  project: z.string().max(4096).optional(),
  projectId: z.int().optional(),
  kinds: z.array(z.enum(RESULT_KINDS)).optional(),
  type: z.enum(MEMORY_TYPES).optional(),
  file: z.string().max(4096).optional(),
  since: z.number().optional(),
  until: z.number().optional(),
  /** Rank whole conversations, one result each. */
  group: z.literal('session').optional(),
  /** The last word may be unfinished. */
  typing: z.boolean().default(false),
});
export type SearchQuery = z.output<typeof searchQuerySchema>;

/** Start and end offsets of a match. */
export type Highlight = [number, number];

export interface SearchResult {
  /** A memory's id, or a message's for the evidence kinds. */
  id: number;
  kind: ResultKind;
  type: MemoryType | null;
  title: string;
  snippet: string;
  highlights: { title: Highlight[]; snippet: Highlight[] };
  sessionId: string | null;
  /** The name of the agent whose conversation it comes from. */
  agent: string | null;
  project: string;
  at: number;
  score: number;
  /** False if its turn was taken back, or what that turn concluded on this subject was replaced or retired since. */
  current: boolean;
  /** It was found by the words of a memory that it replaced. */
  replacesMatch: boolean;
}

export type Lane = 'all-terms' | 'any-term' | 'rescore' | 'neighbours';

export type SemanticState =
  | { state: 'off' | 'ready' }
  | { state: 'downloading'; received: number; total: number }
  | { state: 'broken'; reason: string };

export interface SearchAnswer {
  results: SearchResult[];
  lanes: Lane[];
  semantic: SemanticState;
}

/** What `cairn search` prints. */
export interface SearchOutput {
  stdout: string;
  stderr: string;
}
