import { SLICE_MS } from '../core/slices.ts';
import type { Db } from '../db/db.ts';

/** For a long loop over files: await its result after each one, and hooks get through once a slice is used up. */
export function pacer(db: Db): () => Promise<void> {
  let end = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < end) return;
    await db.nextSlice();
    end = performance.now() + SLICE_MS;
  };
}
