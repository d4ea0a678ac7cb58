import type { Args, RequestName, requests, Result } from '../contract/requests.ts';
import { valueOf, type Requester } from '../contract/rpc.ts';
import type { Env, Paths } from '../core/paths.ts';
import { readLiveEndpoint } from '../core/endpoint.ts';
import { overPort } from './port.ts';

/** What every command is handed. */
export interface Context {
  env: Env;
  paths: Paths;
  json: boolean;
  /** Loads the worker, and with it SQLite. The launcher may start the command again instead, so print nothing first. */
  loadWorker: () => Promise<typeof import('../worker.ts')>;
}

export interface Line {
  request: Requester<typeof requests>;
  /** Resolves once every later change will be heard of. */
  onChange(listener: () => void): Promise<void>;
  close(): Promise<void>;
}

export interface Link extends Pick<Line, 'onChange'> {
  /** The answer, or a refusal thrown. */
  ask: <Name extends RequestName>(name: Name, args: Args<Name>) => Promise<Result<Name>>;
}

type Mode = 'read' | 'import' | 'distil';

/** Does some work through the port if a worker is live, else on the store itself in the given mode. */
export async function withLink<Value>(
  context: Context,
  mode: Mode,
  work: (link: Link) => Promise<Value>,
): Promise<Value> {
  const endpoint = readLiveEndpoint(context.paths);
  const line = endpoint ? overPort(endpoint) : await onStore(context, mode);
  try {
    return await work({
      onChange: (listener) => line.onChange(listener),
      ask: async (name, args) => valueOf(await line.request(name, args)),
    });
  } finally {
    await line.close();
  }
}

async function onStore({ env, loadWorker }: Context, mode: Mode): Promise<Line> {
  const { startWorker } = await loadWorker();
  const listeners: (() => void)[] = [];
  const worker = await startWorker({ env, mode, onEvent: () => listeners.forEach((listener) => listener()) });
  return {
    request: worker.request,
    onChange: async (listener) => void listeners.push(listener),
    close: () => worker.close(),
  };
}
