export interface Clock {
  now(): number;
  /** Calls back once. Returns the function that cancels it. */
  after(ms: number, callback: () => void): () => void;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER));
    return () => clearTimeout(timer);
  },
};

/** Local midnight, `offset` days after the day of `at`. */
export function startOfDay(at: number, offset = 0): number {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + offset).getTime();
}

/** The first and last millisecond of a local day that is written as YYYY-MM-DD. Undefined if the text names none. */
export function boundsOfDay(day: string): { since: number; until: number } | undefined {
  const date = new Date(`${day}T00:00`);
  if (!/^\d{4}-\d\d-\d\d$/.test(day) || date.getDate() !== Number(day.slice(-2))) return undefined;
  return { since: date.getTime(), until: startOfDay(date.getTime(), 1) - 1 };
}
