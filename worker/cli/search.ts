import { outputOf, queryOf, type SearchOptions } from '../terminal/search.ts';
import { withLink, type Context } from './link.ts';
import { isColoured } from './terminal.ts';

export async function search(context: Context, words: string[], options: SearchOptions): Promise<void> {
  const answer = await withLink(context, 'read', ({ ask }) => ask('search', queryOf(words, options)));
  const { stdout, stderr } = outputOf(answer, { json: context.json, coloured: isColoured() });
  process.stderr.write(stderr);
  process.stdout.write(stdout);
}
