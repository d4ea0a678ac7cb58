import type { Import } from '../contract/imports.ts';
import type { Pause } from '../contract/status.ts';
import { plural, count, size } from '../contract/wording.ts';
import type { Jobs } from './import-model.ts';
import type { Link } from './link.ts';
import { showProgress } from './terminal.ts';

/** Shows progress until the import is searchable and summarized locally, or has been stopped. */
export async function untilRead(link: Link, id: number, stop: AbortSignal): Promise<Import> {
  const ended = link.ask('imports.wait', { id });
  let over = false;
  const watched = follow(link, stop, ended, async () => {
    if (over) return true;
    if (stop.aborted) await link.ask('imports.stop', { id });
    else if (process.stderr.isTTY)
      for (const one of await link.ask('imports.list', {})) if (one.id === id) showProgress(progressOf(one));
    return stop.aborted;
  });
  const [result] = await Promise.all([ended.finally(() => (over = true)), watched]);
  return result;
}

/** Waits until the model has done these jobs, or the queue pauses. `failed` counts the messages that failed meanwhile. */
export async function untilDistilled(
  link: Link,
  id: number,
  forModel: Jobs[],
  stop: AbortSignal,
): Promise<{ result: Import; pause: Pause | null; failed: number }> {
  const before = await link.ask('status', {});
  const left = [...forModel];
  let now = before;
  await follow(link, stop, undefined, async () => {
    while (left[0] && !(await hasPending(link, left[0]))) left.shift();
    now = await link.ask('status', {});
    showProgress(`With the model: ${plural(now.messages.pending, 'message')} to go`);
    if (stop.aborted) await link.ask('imports.stop', { id });
    return stop.aborted || left.length === 0 || now.paused !== null;
  });
  return {
    result: await link.ask('imports.wait', { id }),
    pause: left.length > 0 ? now.paused : null,
    failed: Math.max(0, now.messages.failed - before.messages.failed),
  };
}

/** An open batch belongs to a conversation that is going on, and may stay open for minutes. */
async function hasPending(link: Link, jobs: Jobs): Promise<boolean> {
  return (await link.ask('jobs.list', { ...jobs, status: 'pending', limit: 20 })).items.some(({ open }) => !open);
}

/** Calls `look` now, and again after each change, Ctrl-C or the end of `also`, until it answers true. */
async function follow(
  link: Link,
  stop: AbortSignal,
  also: Promise<unknown> | undefined,
  look: () => Promise<boolean>,
): Promise<void> {
  let resume = (): void => {};
  const wake = (): void => resume();
  stop.addEventListener('abort', wake);
  await link.onChange(wake);
  void also?.then(wake, wake);
  for (;;) {
    const woken = new Promise<void>((resolve) => (resume = resolve));
    if (await look()) return showProgress('');
    await woken;
  }
}

function progressOf({ files, bytes, messages }: Import): string {
  if (files.done < files.total)
    return `Reading: ${size(bytes.done)} of ${size(bytes.total)}, ${count(files.done)} of ${plural(files.total, 'file')}`;
  return messages.pending > 0 ? `Summarizing: ${plural(messages.pending, 'message')} to go` : 'Indexing';
}
