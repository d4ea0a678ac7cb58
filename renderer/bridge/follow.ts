import type { Topic } from '../../worker/contract/events.ts';
import type { Reply } from '../../worker/contract/rpc.ts';
import { useHost } from './host.ts';

export interface Following {
  reload: () => void;
  /** Asks `load` to add to what it has. */
  extend: () => void;
  stop: () => void;
}

/**
 * Keeps one answer current: loads it now, after each change to one of `topics`, and after the worker restarts.
 * One load is in flight at a time, so a burst of changes costs one more load, and answers cannot overtake each other.
 */
export function follow<Value>(
  topics: readonly Topic[],
  load: (extending: boolean) => Promise<Reply<Value>>,
  show: (reply: Reply<Value>) => void,
): Following {
  let outdated = true;
  let extending = false;
  let loading = false;
  let stopped = false;
  const live = (): boolean => !stopped && useHost.getState()?.worker.state === 'running';

  async function run(): Promise<void> {
    if (loading) return;
    loading = true;
    while (live() && (outdated || extending)) {
      const host = useHost.getState();
      const answer = load(extending);
      outdated &&= extending;
      extending = false;
      const reply = await answer;
      if (live() && host === useHost.getState()) show(reply);
    }
    loading = false;
  }

  function reload(): void {
    outdated = true;
    void run();
  }

  const subscriptions = [
    useHost.subscribe(reload),
    window.cairn.on('changed', (event) => {
      if (event.topics.some((topic) => topics.includes(topic))) reload();
    }),
  ];
  void run();

  return {
    reload,
    extend() {
      extending = true;
      void run();
    },
    stop() {
      stopped = true;
      for (const unsubscribe of subscriptions) unsubscribe();
    },
  };
}
