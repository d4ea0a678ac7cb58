import { format, isThisYear, isToday, isYesterday } from 'date-fns';
import type { Estimate, Spend } from '../../worker/contract/usage.ts';
import { plural } from '../../worker/contract/wording.ts';

const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const money = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const underACent = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumSignificantDigits: 1 });

export function compact(value: number | null): string {
  return value === null ? 'unknown' : short.format(value);
}

export function dollars(value: number | null): string {
  if (value === null) return 'unknown';
  return (value > 0 && value < 0.01 ? underACent : money).format(value);
}

/** Calls that reported nothing make a sum a lower bound, or no sum at all. */
export function tokensOf({ calls, unknownCalls, total }: Spend): string {
  if (unknownCalls === 0) return compact(total);
  return unknownCalls === calls ? 'unknown' : `≥ ${compact(total)}`;
}

export function costOf({ cost, unpricedCalls }: Spend): string {
  return cost === null || unpricedCalls === 0 ? dollars(cost) : `≥ ${dollars(cost)}`;
}

export function estimateText({ jobs, tokens, cost }: Estimate): string {
  const price = cost === null ? 'at an unknown price' : `estimated at ${dollars(cost)}`;
  return `${plural(jobs, 'job')}, about ${compact(tokens)} tokens, ${price}`;
}

export function elapsed(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function briefTime(at: number): string {
  if (isToday(at)) return format(at, 'HH:mm');
  if (isYesterday(at)) return 'Yesterday';
  return format(at, isThisYear(at) ? 'MMM d' : 'MMM d, yyyy');
}

export function fullTime(at: number): string {
  return format(at, 'MMM d, yyyy, HH:mm');
}
