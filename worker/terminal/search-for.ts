import { Command, CommanderError } from 'commander';
import type { Parsed } from '../contract/requests.ts';
import { parse } from '../contract/rpc.ts';
import { searchQuerySchema, type SearchOutput } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import type { Search } from '../search/search.ts';
import { outputOf, queryOf, withSearchOptions, type SearchOptions } from './search.ts';

/** Runs `cairn search` for another process. Null where that has to do it itself: for help, a mistake or its time zone. */
export async function searchFor(
  core: Core,
  search: Search,
  { args, cwd, coloured, timeZone }: Parsed<'search.command'>,
): Promise<SearchOutput | null> {
  if (timeZone !== core.env.TZ) return null;
  const command = withSearchOptions(new Command().option('--json'), cwd)
    .exitOverride()
    .configureOutput({ writeOut() {}, writeErr() {} });
  try {
    command.parse(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) return null;
    throw error;
  }
  const options = command.opts<SearchOptions>();
  const answer = await search.query(parse(searchQuerySchema, queryOf(command.args, options)));
  return outputOf(answer, { json: options.json, coloured });
}
