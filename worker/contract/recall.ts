export type Moment = 'start' | 'prompt' | 'file' | 'error' | 'compaction';

export interface Injection {
  /** Exactly what the agent is given. */
  text: string;
  tokens: number;
  memories: { id: number; title: string; why: string }[];
}

export interface Receipt extends Injection {
  id: number;
  moment: Moment;
  at: number;
}

export interface Receipts {
  injected: Receipt[];
  /** Memories that the agent fetched in full. */
  opened: { id: number; title: string; at: number }[];
}
