// npm run stress -- [--kills 200] [--seed 1]
// An upgrade from format 1, twelve agents of five kinds, an import and Forget, while the worker is killed, restarted and
// suspended, the model misbehaves and the daily cap is reached again and again.
import Database from 'better-sqlite3';
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Status } from '../../worker/contract/status.ts';
import { writeSettings } from '../../worker/core/settings.ts';
import { Db } from '../../worker/db/db.ts';
import { api, cairn, serve, type Served, status } from '../support/cairn.ts';
import { SCRIPTS } from '../support/histories.ts';
import { observerChildren } from '../support/processes.ts';
import { type Random, seeded } from '../support/random.ts';
import { createSandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { Agent, type Routes } from './agent.ts';
import { checkStore, storedMarkers } from './checks.ts';
import { Forgetter } from './forgetter.ts';
import { OtherAgent, type OtherName } from './other-agent.ts';
import { Provider } from './provider.ts';
import { killDuringUpgrade, plantReleasedStore } from './upgrade.ts';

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
let restarts = 0;
let disturbing = true;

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
  const next = await serve(sandbox);
  restarts++;
  return next;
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

/** Work is paced by the restarts and not by the clock, so a slow machine gets no more of it than a fast one. */
async function keepWorking(user: { turn(): Promise<void> }, random: Random): Promise<void> {
  do {
    await user.turn();
    const next = restarts + random.int(2, 10);
    await until('the next turn is due', () => restarts >= next || !disturbing, Infinity);
    await sleep(random.int(0, 1500));
  } while (disturbing);
}

/** Waits until all is stored, summarized and erased. It gives up only if nothing at all moves for minutes. */
async function finish(first: Served, promised: string[]): Promise<Served> {
  const db = new Db(new Database(join(sandbox.data, 'cairn.db'), { readonly: true }));
  const leftToDo = (): string => {
    const stored = new Set(storedMarkers(db));
    const rows = db.row<object>(
      "SELECT (SELECT count(*) FROM jobs WHERE status = 'pending') AS jobs, (SELECT count(*) FROM erasures) AS erasures",
    );
    const missing = promised.filter((marker) => !stored.has(marker));
    const counts = { ...rows, missing: missing.length };
    return Object.values(counts).some(Boolean) ? JSON.stringify({ ...counts, first: missing[0] }) : '';
  };
  let worker = first;
  for (let before; (before = leftToDo());) {
    await until(`the work moves on from ${before}`, async () => {
      await sleep(500);
      if (isAtCap(await status(sandbox))) worker = await restart(() => worker.stop(), provider.cap);
      return leftToDo() !== before;
    });
  }
  db.close();
  return worker;
}

const sandbox = await createSandbox({ observer: { kind: 'claude' }, budget: { dailyTokens: provider.cap } });
try {
  sandbox.model.respond = provider.respond;
  const history = Array.from({ length: 20 }, (_, n) => new Agent(sandbox, stream(20 + n), 'transcript', 'history'));
  for (const agent of history) for (let turn = 0; turn < 10 + kills * 2; turn++) await agent.turn();

  const released = plantReleasedStore(sandbox);
  const upgradesCutShort = await killDuringUpgrade(sandbox, faults);
  let worker = await serve(sandbox);
  const names = Object.keys(SCRIPTS) as OtherName[];
  const connected = await cairn(sandbox, ['connect', ...names]);
  assert.equal(connected.code, 0, connected.stderr);
  await api(sandbox, '/api/request/imports.start', { paths: [join(sandbox.home, 'history')] });

  const agents = ROUTES.map((routes, n) => new Agent(sandbox, stream(2 + n), routes, '.claude/projects/-demo'));
  const others = names.map((name, n) => new OtherAgent(sandbox, stream(10 + n), name));
  const forgetter = new Forgetter(sandbox, stream(15));
  const working = Promise.all([...agents, ...others, forgetter].map((user, n) => keepWorking(user, stream(50 + n))));
  for (let kill = 0; kill < kills; kill++) worker = await disturb(worker);
  disturbing = false;

  // A call that hangs would hold its permit until its deadline, so the last start has a model that answers.
  provider.reliable = true;
  worker = await restart(() => worker.stop());
  await working;
  for (const agent of agents) await agent.end();
  const promised = [...history, ...agents, ...others].flatMap((agent) => [...agent.promised]);
  worker = await finish(worker, promised);
  await worker.kill();
  await until('no child is left', () => observerChildren(sandbox).length === 0, 60);

  const { words: forgotten, cutShort: forgetsCutShort } = forgetter;
  const found = await checkStore(sandbox, { promised, forgotten, bills: provider.bills, released });
  const events = { promised: promised.length, ofOtherAgents: others.reduce((sum, one) => sum + one.promised.size, 0) };
  console.log(
    JSON.stringify({
      kills,
      upgradesCutShort,
      ...events,
      ...found,
      capRaises,
      forgets: forgotten.length,
      forgetsCutShort,
    }),
  );
} finally {
  await sandbox.close();
}
