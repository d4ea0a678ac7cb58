import type { MessageCounts } from './activity.ts';
import type { Estimate } from './usage.ts';

export type SourceFormat = 'transcript' | 'notes' | 'claude-mem' | 'export' | 'shared';

export interface Refused {
  path: string;
  reason: string;
}

/** What an import of some paths would read. */
export interface ImportPlan {
  files: Record<SourceFormat, number>;
  bytes: number;
  refused: Refused[];
  /** For the notes, if a model would distil them. */
  estimate: Estimate | null;
}

export interface Import {
  id: number;
  paths: string[];
  state: 'running' | 'stopped' | 'done';
  startedAt: number;
  files: { done: number; total: number };
  bytes: { done: number; total: number };
  /** The messages that this import queued. */
  messages: MessageCounts;
  /** Memories brought over ready-made, from claude-mem, an export or a teammate. */
  memories: number;
  /** Where two machines had edited one memory: the earlier edit, which is now a memory of its own. */
  conflicts?: { id: number; title: string }[];
  refused: Refused[];
}
