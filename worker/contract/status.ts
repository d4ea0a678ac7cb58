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
  /** Turns for which Cairn may have been switched off, and which wait for the user to decide. */
  heldTurns: number;
  health: Health;
  problems: Problem[];
  observer: ObserverKind;
  semantic: SemanticState;
  lastStoredAt: number | null;
  /** Null when the store was opened without a port. */
  port: number | null;
}

export interface AgentState {
  name: string;
  title: string;
  /** Its program or its folder is on this machine. */
  found: boolean;
  /** A `watched` agent is captured from its history, and told nothing. An `unreadable` one has a fault in its settings. */
  state: 'connected' | 'awaiting-approval' | 'watched' | 'not-connected' | 'disconnected' | 'unreadable';
  /** What the user has yet to do, or should know. */
  note: string | null;
  lastHeardAt: number | null;
}

export function isConnectedState(state: AgentState['state']): boolean {
  return state === 'connected' || state === 'awaiting-approval';
}

export interface Connection {
  /** Of the agent that was asked about, which is Claude Code unless another was named. */
  connected: boolean;
  agents: AgentState[];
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
