import type { Import } from '../contract/imports.ts';
import type { Pause } from '../contract/status.ts';
import type { Link } from './link.ts';
import { showProgress } from './terminal.ts';
import { count, number, size } from './wording.ts';

/** Shows progress until the import is searchable and summarized locally, or has been stopped. */
export async function untilRead(link: Link, id: number, stop: AbortSignal): Promise<Import> {
  const ended = link.ask('imports.wait', { id });
  let over = false;
  const watched = follow(link, stop, ended, async () => {
    if (over) return true;
    if (stop.aborted) await link.ask('imports.stop', { id });
    else if (process.stderr.isTTY) showProgress(progressOf(await current(link, [id])));
    return stop.aborted;
  });
  const [result] = await Promise.all([ended.finally(() => (over = true)), watched]);
  return result;
}

/** Waits for the model's jobs of these imports, until they have ended or the queue pauses. */
export async function untilDistilled(
  link: Link,
  id: number,
  forModel: number[],
  stop: AbortSignal,
): Promise<{ result: Import; pause: Pause | null }> {
  let pause: Pause | null = null;
  await follow(link, stop, undefined, async () => {
    const waiting = (await current(link, forModel)).filter(({ messages }) => messages.pending > 0);
    if (stop.aborted) for (const one of waiting) await link.ask('imports.stop', { id: one.id });
    if (stop.aborted || waiting.length === 0) return true;
    showProgress(progressOf(waiting));
    pause = (await link.ask('status', {})).paused;
    return pause !== null;
  });
  return { result: await link.ask('imports.wait', { id }), pause };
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

async function current(link: Link, ids: number[]): Promise<Import[]> {
  return (await link.ask('imports.list', {})).filter(({ id }) => ids.includes(id));
}

function progressOf(imports: Import[]): string {
  const reading = imports.find(({ files }) => files.done < files.total);
  const pending = imports.reduce((sum, { messages }) => sum + messages.pending, 0);
  if (!reading) return pending > 0 ? `Summarizing: ${count(pending, 'message')} to go` : 'Indexing';
  const { files, bytes } = reading;
  return `Reading: ${size(bytes.done)} of ${size(bytes.total)}, ${number(files.done)} of ${count(files.total, 'file')}`;
}
