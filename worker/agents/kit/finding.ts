import type { Check } from '../../contract/status.ts';

/** A check without its name. */
export type Finding = Omit<Check, 'name'>;

export function fine(detail: string): Finding {
  return { ok: true, detail, fix: null };
}

export function wrong(detail: string, fix: string): Finding {
  return { ok: false, detail, fix };
}

export const START = 'Start Cairn: run `cairn`, or without a window `cairn serve`.';
