import * as z from 'zod';
import type { WorkerEvents } from './events.ts';
import { exportSchema, type requests, type Result } from './requests.ts';
import { request, type Requester } from './rpc.ts';

export type WorkerState =
  | { state: 'starting' | 'running' }
  /** It crashed and is about to be restarted. */
  | { state: 'restarting'; reason: string }
  /** It could not start, or crashed too often. */
  | { state: 'stopped'; reason: string }
  /** Another process, such as `cairn serve`, holds the data folder. */
  | { state: 'locked'; reason: string };

export const VIEWS = ['home', 'activity', 'memory', 'conversations', 'graph', 'usage', 'settings'] as const;
export type View = (typeof VIEWS)[number];

export const KEY_PROVIDERS = ['anthropic', 'openai'] as const;
export type KeyProvider = (typeof KEY_PROVIDERS)[number];

export interface HostInfo {
  version: string;
  platform: string;
  dataFolder: string;
  worker: WorkerState;
  /** Where each provider's key comes from. The key itself never reaches the window. */
  keys: Record<KeyProvider, 'saved' | 'environment' | null>;
  /** `available` if this is a packaged app whose `cairn` command is not on the PATH yet. */
  command: 'installed' | 'available' | 'unavailable';
}

const none = z.object({});

/** What the window can ask of the main process itself. */
export const hostRequests = {
  'host.info': request<HostInfo>()(none),
  'host.restartWorker': request<void>()(none),
  /** Asks the `cairn serve` that holds the data folder to stop, then starts the app's worker. */
  'host.takeOver': request<void>()(none),
  /** An empty key removes the saved one. */
  'host.saveKey': request<void>()(z.object({ provider: z.enum(KEY_PROVIDERS), key: z.string().max(4096) })),
  /** A native open dialog. Empty if it was cancelled. */
  'host.pickPaths': request<string[]>()(z.object({ pick: z.enum(['files', 'folder']) })),
  /** A native save dialog, then the export. Null if it was cancelled. */
  'host.export': request<({ path: string } & Result<'export'>) | null>()(exportSchema),
  /** The name that signs shared memories unless another is typed. */
  'host.userName': request<string>()(none),
  /** While the window holds typed text that is not saved, closing it asks first. */
  'host.holdsText': request<void>()(z.object({ holds: z.boolean() })),
  'host.openLink': request<void>()(z.object({ url: z.url({ protocol: /^https?$/ }) })),
  'host.copy': request<void>()(z.object({ text: z.string().max(1_000_000) })),
  'host.showLogs': request<void>()(none),
  'host.installCommand': request<{ path: string }>()(none),
};

/** From the menu, the tray or a notification. `failures` opens Activity on its failed messages. */
export type Command =
  View | 'failures' | 'palette' | 'find' | 'new-memory' | 'import-history' | 'import-notes' | 'export';

export interface WindowEvents extends WorkerEvents {
  /** The worker's state or the saved keys changed. After a restart, `revision` starts over. */
  host: HostInfo;
  command: Command;
}

/** `window.cairn`, put there by the preload script. */
export interface Bridge {
  request: Requester<typeof requests & typeof hostRequests>;
  /** Returns the function that unsubscribes. */
  on: <Name extends keyof WindowEvents>(name: Name, listener: (event: WindowEvents[Name]) => void) => () => void;
}
