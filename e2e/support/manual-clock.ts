import type { Clock } from '../../worker/core/clock.ts';

export interface ManualClock extends Clock {
  /** Moves time on, and fires the timers that are then due. */
  advance(ms: number): void;
}

/** A clock that stands still until it is told to move. */
export function manualClock(start = Date.now()): ManualClock {
  let now = start;
  const timers = new Set<{ due: number; callback: () => void }>();
  return {
    now: () => now,
    after(ms, callback) {
      const timer = { due: now + ms, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    advance(ms) {
      now += ms;
      for (const timer of [...timers].sort((a, b) => a.due - b.due)) {
        if (timer.due <= now && timers.delete(timer)) timer.callback();
      }
    },
  };
}
