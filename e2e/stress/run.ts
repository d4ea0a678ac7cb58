// npm run stress -- [--kills 200] [--seed 1]
// Eight agents and an import, while the worker is killed, restarted and suspended, the model misbehaves
// and the daily cap is reached again and again.
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Status } from '../../worker/contract/status.ts';
import { writeSettings } from '../../worker/core/settings.ts';
import { api, serve, status, type Served } from '../support/cairn.ts';
import { observerChildren } from '../support/processes.ts';
import { seeded } from '../support/random.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { Agent, type Routes } from './agent.ts';
import { checkStore } from './checks.ts';
import { Provider } from './provider.ts';

const ROUTES: Routes[] = ['hook', 'hook', 'transcript', 'transcript', 'both', 'both', 'both', 'both'];

/** Room for a few calls. */
const CAP_STEP = 30_000;

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const kills = Number(values.kills);
const stream = (offset: number): ReturnType<typeof seeded> => seeded(Number(values.seed) * 100 + offset);
const faults = stream(0);
const provider = new Provider(stream(1), CAP_STEP);

let capRaises = 0;

const endedIn = ({ messages }: Status): number => messages.failed + messages.summarized;
const isAtCap = ({ paused }: Status): boolean => paused?.reason.includes('no room') ?? false;

/** Ends the worker and starts the next, with a higher cap if the queue had paused for it. */
async function restart(end: () => Promise<void>, step = CAP_STEP): Promise<Served> {
  const raise = isAtCap(await status(sandbox));
  await end();
  await sleep(faults.int(0, 200));
  if (raise) {
    capRaises++;
    writeSettings(join(sandbox.data, 'settings.json'), { budget: { dailyTokens: (provider.cap += step) } });
  }
  return serve(sandbox);
}

async function disturb(worker: Served): Promise<Served> {
  await sleep(faults.int(50, 1500));
  const roll = faults.next();
  if (roll < 0.15) {
    worker.child.kill('SIGSTOP');
    await sleep(faults.int(50, 400));
    worker.child.kill('SIGCONT');
    return disturb(worker);
  }
  const next = await restart(() => (roll < 0.25 ? worker.stop() : worker.kill()));
  return roll < 0.25 ? disturb(next) : next;
}

const sandbox = await createSandbox({ observer: { kind: 'claude' }, budget: { dailyTokens: provider.cap } });
try {
  sandbox.model.respond = provider.respond;
  const history = Array.from({ length: 20 }, (_, n) => new Agent(sandbox, stream(20 + n), 'transcript', 'history'));
  for (const agent of history) for (let turn = 0; turn < 10 + kills * 2; turn++) await agent.turn();

  let worker = await serve(sandbox);
  const started = await api(sandbox, '/api/request/imports.start', { paths: [join(sandbox.home, 'history')] });
  const { id } = ((await started.json()) as { value: { id: number } }).value;

  const agents = ROUTES.map((routes, n) => new Agent(sandbox, stream(2 + n), routes, '.claude/projects/-demo'));
  const done = new AbortController();
  const working = agents.map(async (agent, n) => {
    const pauses = stream(50 + n);
    while (!done.signal.aborted) {
      await agent.turn();
      await sleep(pauses.int(1000, 7000));
    }
  });
  for (let kill = 0; kill < kills; kill++) worker = await disturb(worker);
  done.abort();

  // A call that hangs would hold its permit until its deadline, so the last start has a model that answers.
  provider.reliable = true;
  worker = await restart(() => worker.stop());
  await Promise.all(working);
  for (const agent of agents) await agent.end();
  await api(sandbox, '/api/request/imports.wait', { id });
  const promised = [...history, ...agents].flatMap((agent) => [...agent.promised]);
  // The backlog grows with the length of the run, so what is timed is each step of progress.
  for (let now = await status(sandbox); now.messages.pending > 0 || endedIn(now) < promised.length;) {
    const before = now;
    await until(
      `the queue moves on from ${JSON.stringify(before)}`,
      async () => {
        await sleep(200);
        now = await status(sandbox);
        return isAtCap(now) || endedIn(now) > endedIn(before);
      },
      120,
    );
    if (isAtCap(now)) worker = await restart(() => worker.stop(), provider.cap);
  }
  await worker.kill();
  await until('no child is left', () => observerChildren(sandbox).length === 0, 10);

  const found = await checkStore(sandbox, promised, provider.bills);
  console.log(JSON.stringify({ kills, promised: promised.length, ...found, capRaises }));
} finally {
  await sandbox.close();
}
