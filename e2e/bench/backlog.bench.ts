import { setTimeout as sleep } from 'node:timers/promises';
import { endpointOf, serve, status, untilDrained } from '../support/cairn.ts';
import { postHook } from '../support/hook.ts';
import { observerReply } from '../support/mock-model.ts';
import { createSandbox } from '../support/sandbox.ts';
import { workload } from '../support/workload.ts';
import { atLeast, atMost, percentile, sample, timed, type Figure, type Size } from './figures.ts';
import { eventMaker, postEvents } from './load.ts';

const TURNS = 30;
const MODEL_SECONDS = 2;
const PERMITS = 3;
const BACKLOG: Record<Size, number> = { small: 1000, usual: 10_000, large: 100_000 };

export default async function backlog(size: Size): Promise<Figure[]> {
  return [...(size === 'usual' ? [await drainRate()] : []), ...(await underBacklog(BACKLOG[size]))];
}

/** One project's backlog under a slow model, beside the rate that the permits allow. */
async function drainRate(): Promise<Figure> {
  const sandbox = await createSandbox({ observer: { kind: 'claude' } });
  try {
    sandbox.model.respond = (request) => sleep(MODEL_SECONDS * 1000, observerReply(request));
    await serve(sandbox);
    const ms = await timed(async () => {
      for (const event of workload({ calls: TURNS * 3, prompts: TURNS, cwd: sandbox.project }))
        await postHook(sandbox, { ...event });
      await untilDrained(sandbox);
    });
    const allowed = PERMITS / MODEL_SECONDS;
    return atLeast(
      'A backlog under a two-second model',
      (TURNS * 2) / (ms / 1000),
      'jobs a second',
      (allowed * 4) / 5,
      allowed,
    );
  } finally {
    await sandbox.close();
  }
}

/** How Cairn answers while a paused queue holds this many messages. */
async function underBacklog(messages: number): Promise<Figure[]> {
  const sandbox = await createSandbox({ observer: { kind: 'claude' }, budget: { dailyTokens: 0 } });
  try {
    const event = eventMaker(sandbox.project);
    const first = await serve(sandbox);
    await postEvents(endpointOf(sandbox), messages, event);
    await first.kill();
    const start = await timed(() => serve(sandbox));
    const hooks = await sample(500, (run) => postHook(sandbox, JSON.parse(event('live', run))));
    const held = `with ${messages.toLocaleString('en')} pending`;
    return [
      { name: `Start after \`kill -9\`, ${held}`, value: start, unit: 'ms' },
      atMost(`A hook's request straight afterwards, p99`, percentile(hooks, 0.99), 'ms', 50),
      { name: `Status ${held}, p50`, value: percentile(await sample(200, () => status(sandbox)), 0.5), unit: 'ms' },
    ];
  } finally {
    await sandbox.close();
  }
}
