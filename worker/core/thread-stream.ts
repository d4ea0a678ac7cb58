import { on } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';

/** A parcel holds what the thread made in this time, so that it is neither many small messages nor a long wait to unpack. */
const PARCEL_MS = 12;
/** The thread waits when it is this many parcels ahead. */
const MOST_AHEAD = 6;
/** The runtime's default would let the thread take 100 MB more. */
const YOUNG_MEGABYTES = 24;

/** Runs a script that calls `streamWith` on a thread of its own. Each turn gives all the items that have come so far. */
export async function* streamFrom<Item>(script: string, input: unknown): AsyncGenerator<Item[]> {
  const thread = new Worker(script, {
    workerData: input,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
  });
  const parcels: Item[][] = [];
  let end: { error?: unknown } | undefined;
  let wake = (): void => {};
  thread.on('message', (parcel: Item[] | null) => {
    if (parcel) parcels.push(parcel);
    else end = {};
    wake();
  });
  thread.on('error', (error) => {
    end = { error };
    wake();
  });
  try {
    for (;;) {
      if (parcels.length > 0) {
        thread.postMessage(parcels.length, []);
        yield parcels.splice(0).flat();
      } else if (end?.error) throw end.error;
      else if (end) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    await thread.terminate();
  }
}

export async function streamWith(work: (input: never) => AsyncIterable<unknown[]>): Promise<void> {
  if (!parentPort) throw new Error('This script runs on a thread');
  const taken = on(parentPort, 'message');
  let ahead = 0;
  let parcel: unknown[][] = [];
  let due = performance.now() + PARCEL_MS;
  for await (const items of work(workerData as never)) {
    parcel.push(items);
    if (performance.now() < due) continue;
    parentPort.postMessage(parcel.flat(), []);
    parcel = [];
    if (++ahead >= MOST_AHEAD) ahead -= Number((await taken.next()).value?.[0]);
    due = performance.now() + PARCEL_MS;
  }
  parentPort.postMessage(parcel.flat(), []);
  parentPort.postMessage(null, []);
}
