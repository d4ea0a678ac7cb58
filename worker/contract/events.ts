import type { Status } from './status.ts';

export type Topic = 'activity' | 'memories' | 'receipts' | 'usage' | 'imports' | 'settings' | 'status' | 'agents';

/** What the worker tells its host, always after the commit. */
export interface WorkerEvents {
  /** Changes that come close together arrive as one. Reload what is on screen of these topics. */
  changed: { revision: number; topics: Topic[]; status: Status };
  summaryStoredEvent: { sessionId: string; messageId: number };
}
