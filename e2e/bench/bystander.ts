import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { api, cairn } from '../support/cairn.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { timed } from './figures.ts';

interface Beside {
  /** How long the work took. */
  ms: number;
  /** How long each hook took meanwhile. */
  waits: number[];
  /** For how much of each wait the worker's thread ran. Other programs on the machine add nothing to that. */
  busy: number[];
}

/** Does some work while an agent sends one hook after another to the worker with this process id. */
export async function besideHooks(sandbox: Sandbox, pid: number, work: () => Promise<unknown>): Promise<Beside> {
  const hook = { hook_event_name: 'SessionEnd', session_id: 'beside', cwd: sandbox.project };
  const ran = (): number => parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6;
  const waits: number[] = [];
  const busy: number[] = [];
  let running = true;
  const hooks = async (): Promise<void> => {
    while (running) {
      const before = ran();
      waits.push(await timed(() => api(sandbox, '/api/hook', hook)));
      busy.push(ran() - before);
      await sleep(20);
    }
  };
  const [ms] = await Promise.all([timed(work).finally(() => (running = false)), hooks()]);
  return { ms, waits, busy };
}

export async function succeed(sandbox: Sandbox, args: string[]): Promise<void> {
  const { code, stdout, stderr } = await cairn(sandbox, args);
  if (code !== 0) throw new Error(`cairn ${args.join(' ')} ended with ${code}: ${stderr}${stdout}`);
}
