import { setTimeout as sleep } from 'node:timers/promises';
import { endpointOf, serve, status } from '../support/cairn.ts';
import { cpuMillisecondsOf, emptyRuntimeMegabytes, megabytesOf } from '../support/processes.ts';
import { run } from '../support/run.ts';
import { createSandbox } from '../support/sandbox.ts';
import { atLeast, atMost, type Figure, type Size } from './figures.ts';
import { eventMaker, postEvents, startFloorServer } from './load.ts';

const EVENTS: Record<Size, number> = { small: 10_000, usual: 100_000, large: 1_000_000 };
const IDLE_SECONDS = 10;

/** Synced events a second, with the local observer and the index at work on them, and the memory that it takes. */
export default async function events(size: Size): Promise<Figure[]> {
  const sandbox = await createSandbox();
  try {
    await run(sandbox, 'git', ['init']);
    const event = eventMaker(sandbox.project);
    const half = EVENTS[size] / 2;
    const floor = await postEvents(await startFloorServer(sandbox), Math.min(EVENTS[size], 100_000), event);

    const empty = await emptyRuntimeMegabytes(sandbox);
    const { pid } = await serve(sandbox);
    await sleep(IDLE_SECONDS * 1000);
    const settled = cpuMillisecondsOf(pid);
    await sleep(IDLE_SECONDS * 1000);
    const idle = [
      atMost('`cairn serve` idle, resident', megabytesOf(pid), 'MB', Math.round(empty + 20), empty),
      atMost(`CPU in ${IDLE_SECONDS} idle seconds`, cpuMillisecondsOf(pid) - settled, 'ms', 0),
    ];

    const first = await postEvents(endpointOf(sandbox), half, event);
    const halfway = megabytesOf(pid);
    const second = await postEvents(endpointOf(sandbox), half, event);
    const { paired } = (await status(sandbox)).toolCalls;
    if (paired !== EVENTS[size]) throw new Error(`${paired} of ${EVENTS[size]} acknowledged calls were stored`);
    return [
      atLeast(
        `Synced 2 KB events, ${EVENTS[size].toLocaleString('en')} on 16 connections`,
        2 / (1 / first + 1 / second),
        'a second',
        Math.round(floor / 4),
        floor,
      ),
      ...idle,
      { name: 'Resident after half of the events', value: halfway, unit: 'MB' },
      { name: 'Resident after all of them', value: megabytesOf(pid), unit: 'MB' },
    ];
  } finally {
    await sandbox.close();
  }
}
