import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MINUTE, SECOND } from './clock.ts';

/** A collection holds up a hook, so after work it waits until the agent has surely stopped. */
const QUIET = { afterStart: 3 * SECOND, afterWork: 5 * MINUTE };

/**
 * Electron's Node keeps the heap as large as it ever was. This gives the spare part back once the worker is quiet.
 * Call the function that it returns at each sign of work.
 */
export function releaseMemoryWhenQuiet(): () => void {
  setTimeout(collect, QUIET.afterStart).unref();
  let afterWork: NodeJS.Timeout | undefined;
  return () => void (afterWork = afterWork?.refresh() ?? setTimeout(collect, QUIET.afterWork).unref());
}

function collect(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as (options: object) => void)({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}
