import type { Args } from '../contract/requests.ts';
import type { Highlight, SearchResult } from '../contract/search.ts';
import { localTime, remarkOn } from '../contract/wording.ts';
import { withLink, type Context } from './link.ts';
import { print, printJson, say, type Piece } from './terminal.ts';

export type SearchOptions = Omit<Args<'search'>, 'q' | 'kinds'> & { kind?: Args<'search'>['kinds'] };

export async function search(context: Context, words: string[], { kind, ...options }: SearchOptions): Promise<void> {
  const answer = await withLink(context, 'read', ({ ask }) =>
    ask('search', { ...options, kinds: kind, q: words.join(' ') }),
  );
  if (answer.semantic.state === 'broken') say(`Searched by keyword only: ${answer.semantic.reason}`);
  if (context.json) printJson(answer);
  else if (answer.results.length === 0) say('Nothing found.');
  else answer.results.forEach(printResult);
}

function printResult(result: SearchResult, index: number): void {
  const { id, kind, type, project, at, sessionId, highlights } = result;
  const about = [`${type ?? kind} #${id}`, project, localTime(at), sessionId, remarkOn(result)].filter(Boolean);
  if (index > 0) print();
  print(...marked(result.title, highlights.title, 'bold'));
  if (result.snippet && result.snippet !== result.title) print('  ', ...marked(result.snippet, highlights.snippet));
  print('  ', { text: flat(about.join(' · ')), style: 'dim' });
}

function marked(text: string, highlights: Highlight[], style?: 'bold'): Piece[] {
  const edges = [0, ...highlights.flat(), text.length];
  return edges.slice(1).map((end, index): Piece => {
    const part = flat(text.slice(edges[index], end));
    if (index % 2 === 1) return { text: part, style: 'yellow' };
    return style ? { text: part, style } : part;
  });
}

/** A line break in captured text could pass for another result. */
function flat(text: string): string {
  return text.replace(/\s+/g, ' ');
}
