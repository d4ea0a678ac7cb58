import { type Command, InvalidArgumentError, Option } from 'commander';
import { resolve } from 'node:path';
import { MEMORY_TYPES } from '../contract/memory-kinds.ts';
import { boundsOfTime, TIME_FORMS } from '../core/periods.ts';

/** A relative path is taken from `cwd`, by default this process's. */
export function projectOption(cwd = '', description = 'only this project'): Option {
  return new Option('-p, --project <name or path>', description).argParser(nameOrPathFrom(cwd));
}

/** The worker runs in another folder than the command, so a relative path is made whole. */
export function nameOrPathFrom(cwd: string): (text: string) => string {
  return (text) => (/^\.\.?$|[\\/]/.test(text) ? resolve(cwd, text) : text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function upTo(most: number): (text: string) => number {
  return (text) => {
    const value = wholeNumber(text);
    if (value < 1 || value > most) throw new InvalidArgumentError(`It must be from 1 to ${most}.`);
    return value;
  };
}

export function limitOption(things: string, usual: number, most: number): Option {
  return new Option('-n, --limit <number>', `at most this many ${things}, up to ${most}`)
    .argParser(upTo(most))
    .default(usual);
}

/** In any letter case. */
function oneOf(choices: readonly string[]): (text: string) => string {
  return (text) => {
    const choice = text.trim().toLowerCase();
    if (!choices.includes(choice)) throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
    return choice;
  };
}

export function typeOption(description: string): Option {
  return new Option('--type <type>', description).choices(MEMORY_TYPES).argParser(oneOf(MEMORY_TYPES));
}

/** The filters that `search` and `list` share. */
export function withFilters(command: Command, kinds: readonly string[]): Command {
  return withPeriod(command)
    .option('--kind <kinds>', `some of ${kinds.join()}`, (given) => given.split(',').map(oneOf(kinds)))
    .addOption(typeOption('only memories of this type'))
    .option('--file <path>', 'only memories of this file');
}

export function withPeriod(command: Command): Command {
  return command
    .option('--since <time>', 'from this time on', (text) => timeNamed(text).since)
    .option('--until <time>', 'up to the end of this time', (text) => timeNamed(text).until)
    .addHelpText('after', `\nA time is ${TIME_FORMS}.`);
}

function timeNamed(text: string): { since: number; until: number } {
  const bounds = boundsOfTime(text, Date.now());
  if (!bounds) throw new InvalidArgumentError(`It must be ${TIME_FORMS}.`);
  return bounds;
}
