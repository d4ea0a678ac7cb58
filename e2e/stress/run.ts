// npm run stress -- [--kills 200] [--seed 1]
// Eight agents and an import, while the worker is killed, restarted and suspended, and the model misbehaves.
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { api, serve, status, type Served } from '../support/cairn.ts';
import { never, observerReply, type Answer, type ModelRequest } from '../support/mock-model.ts';
import { observerChildren } from '../support/processes.ts';
import { seeded } from '../support/random.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { Agent, type Routes } from './agent.ts';
import { checkStore } from './checks.ts';

const ROUTES: Routes[] = ['hook', 'hook', 'transcript', 'transcript', 'both', 'both', 'both', 'both'];

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const kills = Number(values.kills);
const stream = (offset: number): ReturnType<typeof seeded> => seeded(Number(values.seed) * 100 + offset);
const [faults, replies] = [stream(0), stream(1)];

let turnedAway = 0;

function unreliably(request: ModelRequest): Answer | Promise<Answer> {
  const roll = replies.next();
  if (roll < 0.05) return never();
  if (roll < 0.08) {
    turnedAway++;
    return { status: 529, type: 'overloaded_error', message: 'Overloaded' };
  }
  if (roll < 0.25)
    return replies.pick([
      'Sure, here you go!',
      '<observation><title>Cut',
      '<audit><duplicate candidate="9" of="0"/></audit>',
    ]);
  return observerReply(request);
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
  await (roll < 0.25 ? worker.stop() : worker.kill());
  await sleep(faults.int(0, 200));
  const next = await serve(sandbox);
  return roll < 0.25 ? disturb(next) : next;
}

const sandbox = await createSandbox({ observer: { kind: 'claude' }, budget: { dailyTokens: 1e12 } });
try {
  sandbox.model.respond = unreliably;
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
  sandbox.model.respond = (request) => observerReply(request);
  await worker.stop();
  worker = await serve(sandbox);
  await Promise.all(working);
  for (const agent of agents) await agent.end();
  await api(sandbox, '/api/request/imports.wait', { id });
  const promised = [...history, ...agents].flatMap((agent) => [...agent.promised]);
  await until(
    'every message has been dealt with',
    async () => {
      const { pending, failed, summarized } = (await status(sandbox)).messages;
      return pending === 0 && failed + summarized >= promised.length;
    },
    60 + kills * 3,
  );
  await worker.kill();
  await until('no child is left', () => observerChildren(sandbox).length === 0, 10);

  const found = await checkStore(sandbox, promised, sandbox.model.requests.length - turnedAway);
  console.log(JSON.stringify({ kills, promised: promised.length, ...found }));
} finally {
  await sandbox.close();
}
