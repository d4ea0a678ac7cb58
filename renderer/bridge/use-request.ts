import { useCallback, useEffect, useRef, useState } from 'react';
import type { Page } from '../../worker/contract/activity.ts';
import type { Topic } from '../../worker/contract/events.ts';
import type { Reply } from '../../worker/contract/rpc.ts';
import { follow, type Following } from './follow.ts';
import { ask, type Args, type Name, type Result } from './request.ts';

/** What can put each answer out of date. */
const TOPICS = {
  'conversations.get': ['activity', 'usage'],
  'conversations.list': ['activity'],
  'conversations.turns': ['activity', 'memories'],
  'distil.estimate': ['settings'],
  doctor: [],
  'forget.preview': ['memories'],
  'graph.around': ['memories'],
  'graph.find': [],
  'held.list': ['activity'],
  'host.userName': [],
  'imports.list': ['imports', 'activity'],
  'imports.plan': ['settings'],
  'jobs.failures': ['activity'],
  'jobs.list': ['activity', 'usage'],
  'memories.get': ['memories'],
  'memories.list': ['memories'],
  'memories.overview': ['memories'],
  'messages.get': ['activity', 'memories'],
  'plugin.status': ['settings', 'agents'],
  'recall.preview': ['memories', 'settings'],
  'recall.receipts': ['receipts', 'memories'],
  recap: ['memories'],
  search: ['memories', 'activity', 'settings', 'status'],
  'settings.exclusions': ['settings'],
  'turns.calls': ['activity'],
  'usage.report': ['usage', 'settings'],
  why: ['memories'],
} satisfies Partial<Record<Name, Topic[]>>;

type Query = keyof typeof TOPICS;
type PagedQuery = { [N in Query]: Result<N> extends Page<unknown> ? N : never }[Query];
type ItemOf<N extends PagedQuery> = Result<N> extends Page<infer Item> ? Item : never;

export interface Loaded<Value> {
  /** While new arguments load, this is still the answer to the old ones, so that nothing flickers. */
  value: Value | undefined;
  error: string | undefined;
  /** The answer is to the present arguments. */
  settled: boolean;
  reload: () => void;
  /** Loads the next page of a list. */
  more: () => void;
}

type Load<N extends Query, Value> = (
  name: N,
  args: Args<N>,
  held?: Value,
  extending?: boolean,
) => Promise<Reply<Value>>;

function useFollowed<N extends Query, Value>(name: N, args: Args<N> | null, load: Load<N, Value>): Loaded<Value> {
  const key = args && JSON.stringify(args);
  const [answer, setAnswer] = useState<{ key: string; reply: Reply<Value> }>();
  const following = useRef<Following>(undefined);

  useEffect(() => {
    if (key === null) return undefined;
    let held: Value | undefined;
    following.current = follow(
      TOPICS[name],
      (extending) => load(name, JSON.parse(key) as Args<N>, held, extending),
      (reply) => {
        held = reply.ok ? reply.value : undefined;
        setAnswer({ key, reply });
      },
    );
    const { stop } = following.current;
    return stop;
  }, [name, key, load]);

  const reply = key === null ? undefined : answer?.reply;
  return {
    value: reply?.ok ? reply.value : undefined,
    error: reply?.ok === false ? reply.reason : undefined,
    settled: answer?.key === key,
    reload: useCallback(() => following.current?.reload(), []),
    more: useCallback(() => following.current?.extend(), []),
  };
}

/** The current answer to a request. Null arguments ask nothing. */
export function useRequest<N extends Query>(name: N, args: Args<N> | null): Loaded<Result<N>> {
  return useFollowed<N, Result<N>>(name, args, ask);
}

/** The pages of a list that have been scrolled to, as one. */
export function usePages<N extends PagedQuery>(name: N, args: Args<N> | null): Loaded<Page<ItemOf<N>>> {
  return useFollowed<N, Page<ItemOf<N>>>(name, args, loadPages);
}

/** A reload fetches as many items as were held, so that the list keeps its length and scroll position. */
async function loadPages<N extends PagedQuery>(
  name: N,
  args: Args<N>,
  held?: Page<ItemOf<N>>,
  extending?: boolean,
): Promise<Reply<Page<ItemOf<N>>>> {
  let list = extending ? held : undefined;
  if (list?.next === null) return { ok: true, value: list };
  do {
    const reply = await ask(name, { ...args, cursor: list?.next ?? undefined });
    if (!reply.ok) return reply;
    const { items, next } = reply.value as Page<ItemOf<N>>;
    list = { items: [...(list?.items ?? []), ...items], next };
  } while (list.next !== null && list.items.length < (held?.items.length ?? 0));
  return { ok: true, value: list };
}
