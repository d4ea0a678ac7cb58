import { setTimeout as sleep } from 'node:timers/promises';
import { postHook } from '../support/hook.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { timed } from './figures.ts';

interface Beside {
  /** How long the work took. */
  ms: number;
  /** How long each hook took meanwhile. */
  waits: number[];
}

/** Does some work while an agent sends one hook after another. */
export async function besideHooks(sandbox: Sandbox, work: () => Promise<unknown>): Promise<Beside> {
  const hook = { hook_event_name: 'SessionEnd', session_id: 'beside' };
  const waits: number[] = [];
  let running = true;
  const hooks = async (): Promise<void> => {
    while (running) {
      waits.push(await timed(() => postHook(sandbox, hook)));
      await sleep(20);
    }
  };
  const [ms] = await Promise.all([timed(work).finally(() => (running = false)), hooks()]);
  return { ms, waits };
}
