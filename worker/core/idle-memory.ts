import { performance } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MINUTE, SECOND } from './clock.ts';

/** A collection holds up a hook, so after work it waits until the agent has surely stopped. */
const QUIET = { afterStart: 3 * SECOND, afterWork: 5 * MINUTE };
/** Some work, such as indexing, gives no sign. It shows in the share of the time that the thread has run. */
const BUSY = 0.02;

/**
 * Electron's Node keeps the heap as large as it ever was. This gives the spare part back once the worker is quiet.
 * Call the function that it returns at each sign of work.
 */
export function releaseMemoryWhenQuiet(): () => void {
  // Otherwise a long import's garbage may grow to four times the live heap before it is collected.
  setFlagsFromString('--heap-growing-percent=30');
  let timer: NodeJS.Timeout | undefined;
  const collectAfter = (ms: number): NodeJS.Timeout => {
    const before = performance.eventLoopUtilization();
    return setTimeout(() => {
      timer = performance.eventLoopUtilization(before).utilization > BUSY ? collectAfter(ms) : undefined;
      if (!timer) collect();
    }, ms).unref();
  };
  timer = collectAfter(QUIET.afterStart);
  return () => void (timer = timer?.refresh() ?? collectAfter(QUIET.afterWork));
}

function collect(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as (options: object) => void)({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}
