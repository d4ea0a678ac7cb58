import type { Db } from '../db/db.ts';

/** How long background work may hold the thread that also answers hooks. */
export const SLICE_MS = 12;
/** Where no hook can come. Each slice ends in a commit, which writes again every index page that the slice touched. */
const LONG_SLICE_MS = 250;

/** For work that changes pages all over the file, so that the commit takes as long again as the slice. */
const SHORT_SLICE_MS = 4;

const withoutHooks = new WeakSet<Db>();
const shortened = new WeakSet<Db>();

/** For a command that has the store to itself. */
export function allowLongSlices(db: Db): void {
  withoutHooks.add(db);
}

/** Shortens every slice, until the function that it returns is called. */
export function shortenSlices(db: Db): () => void {
  shortened.add(db);
  return () => shortened.delete(db);
}

/** Calls `step` for up to one slice, in one transaction. False once `step` has said that nothing is left. */
export function runSlice(db: Db, step: () => boolean): boolean {
  const end =
    performance.now() + (withoutHooks.has(db) ? LONG_SLICE_MS : shortened.has(db) ? SHORT_SLICE_MS : SLICE_MS);
  return db.unsynced(() => {
    while (step()) if (performance.now() >= end) return true;
    return false;
  });
}

/** Runs slices until nothing is left or the signal aborts, and lets hooks through between them. */
export async function inSlices(db: Db, step: () => boolean, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && runSlice(db, step)) await db.nextSlice();
}

/** For a long loop over files: await its result after each one, and hooks get through once a slice is used up. */
export function pacer(db: Db): () => Promise<void> {
  let end = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < end) return;
    await db.nextSlice();
    end = performance.now() + SLICE_MS;
  };
}

export async function forEachInSlices<Item>(
  db: Db,
  items: Item[],
  step: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  const rest = items.values();
  const next = (): boolean => {
    const { done, value } = rest.next();
    if (!done) step(value);
    return !done;
  };
  if (items.length > 0) await inSlices(db, next, signal);
}

/**
 * Takes items in slices, and lets hooks through before each. `goesOn` is asked before each slice, and false is the answer
 * if it stopped the work. If `take` gives an errand, the slice ends there and the errand is run outside it.
 */
export async function takeInSlices<Item>(
  db: Db,
  items: Iterator<Item>,
  take: (item: Item) => (() => Promise<unknown>) | void,
  goesOn: () => boolean,
): Promise<boolean> {
  for (let left = true; left;) {
    await db.nextSlice();
    if (!goesOn()) return false;
    let errand = undefined as ReturnType<typeof take>;
    runSlice(db, () => {
      const next = items.next();
      if (next.done) return (left = false);
      return !(errand = take(next.value));
    });
    if (errand) await errand();
  }
  return true;
}
