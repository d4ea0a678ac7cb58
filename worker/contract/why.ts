import type { MemoryBrief } from './memory.ts';
import type { Commit } from './recap.ts';

/** A turn that changed the file. */
export interface FileChange {
  memoryId: number;
  at: number;
  title: string;
  branch: string | null;
  sessionId: string | null;
  conversation: string;
  /** In the user's words. Empty if they are not known. */
  request: string;
  /** Where the request was a mere "yes": what was asked before it, and the answer that it agreed to. */
  leadUp: { memoryId: number; request: string; answer: string } | null;
  /** From the agent's account, the sentences about this file first. */
  reason: string;
  commits: Commit[];
  /** In brackets: what the user said afterwards, what reworked it, and whether its branch is unmerged. */
  remarks: string;
}

export interface FileStory {
  projectId: number;
  /** The file or folder, as the store names it. */
  path: string;
  /** Rules, decisions, dead ends and notes about it, latest first. */
  notes: (MemoryBrief & { remarks: string })[];
  /** Latest first. */
  changes: FileChange[];
  /** How many earlier changes the limit left out. */
  earlier: number;
}
