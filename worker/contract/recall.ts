export type Moment = 'start' | 'prompt' | 'file' | 'error' | 'compaction';

export interface Injection {
  /** Exactly what the agent is given. */
  text: string;
  tokens: number;
  memories: { id: number; title: string; why: string }[];
}

export interface Receipt extends Injection {
  id: number;
  /** That of a `tool` is of an MCP answer, and its text only lists what the answer named. */
  moment: Moment | 'tool';
  at: number;
}

export interface Receipts {
  injected: Receipt[];
  /** Memories that the agent fetched in full. */
  opened: { id: number; title: string; at: number }[];
}
