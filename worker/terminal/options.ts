import { InvalidArgumentError, Option } from 'commander';
import { resolve } from 'node:path';
import { boundsOfDay } from '../core/clock.ts';

/** A relative path is taken from `cwd`, by default this process's. */
export function projectOption(cwd = ''): Option {
  return new Option('-p, --project <name or path>', 'only this project').argParser(nameOrPathFrom(cwd));
}

export function lower(text: string): string {
  return text.toLowerCase();
}

/** The worker runs in another folder than the command, so a relative path is made whole. */
export function nameOrPathFrom(cwd: string): (text: string) => string {
  return (text) => (/^\.\.?$|[\\/]/.test(text) ? resolve(cwd, text) : text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function dayNamed(text: string): { since: number; until: number } {
  const bounds = boundsOfDay(text);
  if (!bounds) throw new InvalidArgumentError('It must be a date, as YYYY-MM-DD.');
  return bounds;
}
