import * as z from 'zod';
import type { Evidence } from './activity.ts';
import type { ObserverKind } from './settings.ts';
import { MEMORY_TYPES, type MemoryKind, type MemoryType } from './memory-kinds.ts';

export * from './memory-kinds.ts';

export type MemoryAuthor = ObserverKind | 'user' | 'agent' | 'claude-mem' | 'teammate';

/** What a person or the agent may write. */
export const memoryDraftSchema = z.object({
  type: z.enum(MEMORY_TYPES),
  title: z.string().trim().min(1).max(500),
  narrative: z.string().trim().min(1).max(20_000),
  facts: z.array(z.string().max(2000)).max(100).default([]),
  concepts: z.array(z.string().max(200)).max(100).default([]),
  files: z.array(z.string().max(4096)).max(100).default([]),
});
export type MemoryDraft = z.output<typeof memoryDraftSchema>;

/** The parts of a turn's summary besides its title and what was completed (the narrative). */
export const sectionsSchema = z.object({
  /** In the user's own words. A model's summary has none: its title is the request. */
  request: z.string().optional(),
  investigated: z.string(),
  learned: z.string(),
  nextSteps: z.string(),
  notes: z.string(),
});
export type SummarySections = z.output<typeof sectionsSchema>;

/** What only the user may set. */
export const memoryEditSchema = memoryDraftSchema.extend({
  everywhere: z.boolean().optional(),
  sections: sectionsSchema.optional(),
});
export type MemoryEdit = z.output<typeof memoryEditSchema>;

export interface MemoryBrief {
  id: number;
  kind: MemoryKind;
  /** Null for a summary. */
  type: MemoryType | null;
  title: string;
  /** The start of the narrative. */
  preview: string;
  projectId: number;
  project: string;
  sessionId: string | null;
  at: number;
  pinned: boolean;
  /** False once superseded, or removed from its note. */
  current: boolean;
}

export interface Memory extends MemoryBrief {
  narrative: string;
  facts: string[];
  concepts: string[];
  /** Relative to the project, where they are inside it. */
  files: string[];
  sections: SummarySections | null;
  author: MemoryAuthor;
  edited: boolean;
  /** Of a rule: the user's own words, as found in a prompt that they typed. */
  quote: string | null;
  /** A rule that holds in every project. */
  everywhere: boolean;
  /** Of a teammate's: who shared it. */
  sharedBy: string | null;
  /** The note or shared file that it came from no longer says it. */
  withdrawn: boolean;
  branch: string | null;
  supersededBy: number | null;
}

export interface Freshness {
  changed: string[];
  gone: string[];
  unmergedBranch: string | null;
}

export interface MemoryDetail extends Memory {
  freshness: Freshness;
  replacement: MemoryBrief | null;
  supersedes: MemoryBrief[];
  sources: { sessionId: string; title: string }[];
  evidence: Evidence[];
}

export const graphFocusSchema = z.object({
  kind: z.enum(['memory', 'file', 'concept', 'source']),
  /** A memory's id, a path, a concept or a session id. */
  key: z.string().max(4096),
  projectId: z.int(),
});
export type GraphFocus = z.output<typeof graphFocusSchema>;

export interface GraphNode extends GraphFocus {
  id: string;
  label: string;
  type: MemoryType | null;
}

export interface Graph {
  /** The id of the node in focus; null when there is nothing to show. */
  focus: string | null;
  nodes: GraphNode[];
  links: { source: string; target: string }[];
  /** Memories around the focus that were left out to keep it readable. */
  omitted: number;
}
