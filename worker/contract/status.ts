import type { MessageCounts } from './activity.ts';
import type { SemanticState } from './search.ts';
import type { ObserverKind } from './settings.ts';

export interface Pause {
  cause: 'provider' | 'budget' | 'storage';
  reason: string;
  /** When the queue tries again by itself. */
  retryAt: number;
  /** With the cause `budget`: the least cap under which the next call could start. */
  neededCap?: number;
}

/** Something outside the queue that the user should know of, such as a folder that cannot be watched. */
interface Problem {
  key: string;
  message: string;
}

/** Judged by results: `failing` means a problem, a stall, or that the latest job to end failed. */
export type Health = 'idle' | 'working' | 'paused' | 'failing';

export interface Status {
  messages: MessageCounts;
  toolCalls: { paired: number; unpaired: number };
  memories: number;
  /** Rows that await a vector. */
  unindexed: number;
  paused: Pause | null;
  capturePaused: boolean;
  health: Health;
  problems: Problem[];
  observer: ObserverKind;
  semantic: SemanticState;
  lastStoredAt: number | null;
  /** Null when the store was opened without a port. */
  port: number | null;
}

export interface Connection {
  connected: boolean;
  /** Null if no `claude` was found. */
  claude: { path: string; version: string } | null;
  /** claude-mem's plugin is enabled, so both would capture and inject. */
  claudeMemEnabled: boolean;
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  fix: string | null;
}
