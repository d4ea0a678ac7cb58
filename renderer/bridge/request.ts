import type { Bridge, hostRequests } from '../../worker/contract/host.ts';
import type { requests } from '../../worker/contract/requests.ts';
import type { ArgsOf, Reply, ResultOf } from '../../worker/contract/rpc.ts';
import { toast } from './toast-store.ts';

declare global {
  interface Window {
    cairn: Bridge;
  }
}

type Requests = typeof requests & typeof hostRequests;
export type Name = keyof Requests;
export type Args<N extends Name> = ArgsOf<Requests, N>;
export type Result<N extends Name> = ResultOf<Requests, N>;

/** For a caller that shows the refusal itself. */
export function ask<N extends Name>(name: N, args: Args<N>): Promise<Reply<Result<N>>> {
  return window.cairn.request(name, args);
}

/** Does something on the user's behalf. A refusal becomes a toast. */
export async function act<N extends Name>(name: N, args: Args<N>, then?: (value: Result<N>) => void): Promise<void> {
  const reply = await ask(name, args);
  if (reply.ok) then?.(reply.value);
  else toast({ text: reply.reason, failed: true });
}

export function copy(text: string): Promise<void> {
  return act('host.copy', { text }, () => toast({ text: 'Copied' }));
}
