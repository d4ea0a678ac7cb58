import type { Topic, WorkerEvents } from '../contract/events.ts';
import type { Status } from '../contract/status.ts';
import type { Core } from '../core/core.ts';

/** The first change goes out at once. Those that follow within this time go out together. */
const GATHER_MS = 50;

/** Tells a listener outside the worker of changes. Returns the function that stops it. */
export function announceChanges(
  core: Core,
  status: () => Status,
  listener: (event: WorkerEvents['changed']) => void,
): () => void {
  const topics = new Set<Topic>();
  let revision = 0;
  let cancelWait: (() => void) | undefined;

  const send = (): void => {
    cancelWait = undefined;
    if (topics.size === 0) return;
    listener({ revision: ++revision, topics: [...topics], status: status() });
    topics.clear();
    cancelWait = core.clock.after(GATHER_MS, send);
  };
  const gather = (changed: ReadonlySet<Topic>): void => {
    for (const topic of changed) topics.add(topic);
    if (!cancelWait) send();
  };
  core.events.on('changed', gather);
  return () => {
    core.events.off('changed', gather);
    cancelWait?.();
  };
}
