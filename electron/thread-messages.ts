import type { WorkerEvents } from '../worker/contract/events.ts';
import type { RequestName } from '../worker/contract/requests.ts';
import type { Reply } from '../worker/contract/rpc.ts';
import type { Keys } from '../worker/core/core.ts';

export type WorkerEvent = {
  [Name in keyof WorkerEvents]: { name: Name; event: WorkerEvents[Name] };
}[keyof WorkerEvents];

export type ToThread =
  | { type: 'request'; id: number; name: RequestName; args: unknown }
  | { type: 'keys'; keys: Keys }
  | { type: 'proxy'; address: string | undefined }
  | { type: 'rescan' }
  | { type: 'close' };

export type FromThread =
  | { type: 'started' }
  /** It could not start, for a reason that another try would not change. */
  | { type: 'refused'; locked: boolean; reason: string }
  | { type: 'reply'; id: number; reply: Reply<unknown> }
  | ({ type: 'event' } & WorkerEvent);
