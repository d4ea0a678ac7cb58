import { setTimeout as sleep } from 'node:timers/promises';

/** For benchmarks and the stress run, which have no `expect.poll`. */
export async function until(what: string, holds: () => boolean | Promise<boolean>, seconds = 300): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up after ${seconds} s of waiting until ${what}`);
    await sleep(10);
  }
}
