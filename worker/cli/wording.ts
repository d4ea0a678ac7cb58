import type { Estimate } from '../contract/usage.ts';

export function number(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Local time, as `2026-03-14 09:26`. */
export function localTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

export function price({ jobs, tokens, cost }: Estimate): string {
  const dollars = cost === null ? 'price unknown' : cost < 0.01 ? 'under $0.01' : `about $${cost.toFixed(2)}`;
  return `${count(jobs, 'job')}, about ${count(tokens, 'token')} (${dollars})`;
}
