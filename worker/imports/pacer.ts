import { setImmediate as nextTurn } from 'node:timers/promises';
import { SLICE_MS } from '../core/slices.ts';

/** For a long loop over files: await its result after each one, and hooks get through once a slice is used up. */
export function pacer(): () => Promise<void> {
  let end = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < end) return;
    await nextTurn();
    end = performance.now() + SLICE_MS;
  };
}
