// The commands for reading and correcting memory, and for the queue. Each is loaded only when it runs.
import { type Command, Option } from 'commander';
import { MEMORY_KINDS } from '../contract/memory-kinds.ts';
import {
  limitOption,
  typeOption,
  withFilters,
  projectOption,
  withPeriod,
  upTo,
  wholeNumber,
} from '../terminal/options.ts';
import type { ForgetOptions } from './forget.ts';
import type { HeldOptions } from './held.ts';
import type { Context } from './link.ts';
import type { ListOptions } from './list.ts';
import type { InProject } from './place.ts';
import type { FailedOptions } from './queue.ts';
import type { ContextOptions, RecapOptions, WhyOptions } from './recall.ts';
import type { Verb } from './standing.ts';
import type { UsageOptions } from './usage.ts';
import type { AddOptions, EditOptions } from './write.ts';

/** Adds a command that takes `--json`. */
type Declare = (usage: string, description: string) => Command;

const IDS = "\nAn id is 12 for a memory, e345 for a prompt, reply or call, or a conversation's id.";

const STANDINGS: Record<Verb, string> = {
  pin: 'give memories at the start of every conversation',
  unpin: 'give memories only where they bear on the work',
  retire: 'keep memories as history, and stop recalling them',
  delete: 'hide memories now, and erase them after a day',
  restore: 'undo delete or retire',
};

export function projectInstead(): Option {
  return projectOption('', "this project, instead of the working folder's");
}

export function declareAsking(command: Declare, context: Context): void {
  withFilters(command('list', 'list memories, latest first'), MEMORY_KINDS)
    .addOption(projectInstead())
    .addOption(new Option('--all', 'every project, which is also what you get outside one').conflicts('project'))
    .addOption(limitOption('memories', 30, 100_000))
    .option('--pinned', 'only pinned memories')
    .option('--retired', 'the retired memories instead')
    .addOption(new Option('--deleted', 'the deleted memories instead').conflicts('retired'))
    .action(async (options: ListOptions) => (await import('./list.ts')).list(context, options));

  command('show <ids...>', 'show memories with their evidence, messages or conversations')
    .option('--full', 'the whole text of all evidence')
    .addHelpText('after', IDS)
    .action(async (ids: string[], options: { full?: true }) => (await import('./show.ts')).show(context, ids, options));

  withPeriod(command('recap', 'sum up work by project and branch, by default of the last 7 days'))
    .addOption(projectOption())
    .option('--full', 'every change, and not only what fits two screens')
    .action(async (options: RecapOptions) => (await import('./recall.ts')).recap(context, options));

  command('why <path>', 'show the requests and reasons that shaped a file or folder')
    .addOption(projectInstead())
    .addOption(limitOption('turns', 10, 200))
    .action(async (path: string, options: WhyOptions) => (await import('./recall.ts')).why(context, path, options));

  command('context', 'show what an agent would be told here, by default at its start')
    .addOption(projectInstead())
    .option('--prompt <text>', 'what this prompt would bring')
    .option('--file <path>', 'what turning to this file would bring')
    .action(async (options: ContextOptions) => (await import('./recall.ts')).showContext(context, options));
}

export function declareCorrecting(command: Declare, context: Context): void {
  withLists(command('add <text...>', 'save a memory, by default a rule; - reads standard input'))
    .addOption(typeOption('its type').default('preference'))
    .option('--everywhere', 'the rule holds in every project')
    .option('--title <text>', 'by default its first sentence')
    .addOption(projectInstead())
    .action(async (words: string[], options: AddOptions) => (await import('./write.ts')).add(context, words, options));

  withLists(command('edit <id>', 'correct a memory in $EDITOR, or by options'))
    .option('--title <text>', 'a new title')
    .option('--text, --narrative <text>', 'a new text; - reads standard input')
    .addOption(typeOption('a new type'))
    .option('--everywhere', 'the rule holds in every project')
    .option('--no-everywhere', 'it holds only in its own')
    .optionsGroup("The sections of a turn's summary:")
    .option('--request <text>', 'what was asked')
    .option('--investigated <text>', 'what was looked at')
    .option('--learned <text>', 'what was found out')
    .option('--next-steps <text>', 'what is left to do')
    .option('--notes <text>', 'anything else')
    .addHelpText(
      'after',
      "\nA list that is given replaces the old one. An empty value, as in --fact '', clears a list or section.",
    )
    .action(async (id: string, options: EditOptions) => (await import('./write.ts')).edit(context, id, options));

  for (const [verb, description] of Object.entries(STANDINGS) as [Verb, string][])
    command(`${verb} <ids...>`, description).action(async (ids: string[]) =>
      (await import('./standing.ts')).changeStanding(context, verb, ids),
    );

  command('forget [ids...]', 'erase for good, after saying exactly what will go')
    .option('--conversation <id>', 'a whole conversation')
    .addOption(projectOption('', 'a whole project'))
    .option('--dry-run', 'only say what would go')
    .option('-y, --yes', 'do not ask')
    .addHelpText('after', IDS)
    .action(async (ids: string[], options: ForgetOptions) =>
      (await import('./forget.ts')).forget(context, ids, options),
    );
}

export function declareQueue(command: Declare, context: Context): void {
  const jobs = (text: string, others: number[] = []): number[] => [...others, wholeNumber(text)];
  command('usage', 'show the tokens and cost of model calls')
    .option('--days <number>', 'of this many days, up to 366', upTo(366), 30)
    .addOption(projectOption())
    .action(async (options: UsageOptions) => (await import('./usage.ts')).usage(context, options));
  command('failed', 'list the jobs that failed, with their reasons')
    .addOption(projectOption())
    .addOption(limitOption('jobs', 30, 200))
    .action(async (options: FailedOptions) => (await import('./queue.ts')).failed(context, options));
  command('retry', 'queue failed jobs again, and try a paused queue now')
    .argument('[jobs...]', 'by default all', jobs)
    .addOption(projectOption())
    .action(async (ids: number[], options: InProject) => (await import('./queue.ts')).retry(context, ids, options));
  command('dismiss', 'give up on failed jobs')
    .argument('[jobs...]', 'as `cairn failed` lists them', jobs)
    .option('--all', 'every failed job')
    .addOption(projectOption())
    .action(async (ids: number[], options: InProject) => (await import('./queue.ts')).dismiss(context, ids, options));
  command('held [conversations...]', 'list the turns for which Cairn may have been switched off, or decide on them')
    .option('--take-in', 'import them from their transcripts')
    .addOption(new Option('--keep-out', 'keep them out for good').conflicts('takeIn'))
    .action(async (ids: string[], options: HeldOptions) => (await import('./held.ts')).held(context, ids, options));
  command('pause', 'stop capturing; recall goes on').action(async () =>
    (await import('./queue.ts')).setPaused(context, true),
  );
  command('resume', 'capture again').action(async () => (await import('./queue.ts')).setPaused(context, false));
}

function withLists(command: Command): Command {
  const repeated = (text: string, others: string[] = []): string[] => [...others, text];
  return command
    .option('--file <path>', 'a file that it is about; may be repeated', repeated)
    .option('--fact <text>', 'a fact; may be repeated', repeated)
    .option('--concept <word>', 'a concept; may be repeated', repeated);
}
