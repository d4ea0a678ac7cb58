// `cairn search`, apart from any process, so that the running worker can do all of it for scripts/bin.ts.
import { type Command, Option } from 'commander';
import { agentTitle } from '../contract/agents.ts';
import type { Args } from '../contract/requests.ts';
import type { Highlight, SearchAnswer, SearchOutput, SearchResult } from '../contract/search.ts';
import { MEMORY_KINDS, RESULT_KINDS } from '../contract/memory-kinds.ts';
import { localTime, remarkOn } from '../contract/wording.ts';
import { limitOption, projectOption, withFilters } from './options.ts';
import { jsonLineOf, lineOf, type Piece } from './text.ts';

export type SearchOptions = Omit<Args<'search'>, 'q' | 'kinds'> & { kind?: Args<'search'>['kinds']; json?: true };

export function withSearchOptions(command: Command, cwd?: string): Command {
  return withFilters(command, RESULT_KINDS)
    .argument('<words...>')
    .addOption(projectOption(cwd))
    .addOption(limitOption('results', 10, 200))
    .addOption(new Option('--group <by>', 'rank whole conversations').choices(['session']));
}

export function queryOf(words: string[], { kind, ...options }: SearchOptions): Args<'search'> {
  return { ...options, kinds: kind, q: words.join(' ') };
}

export function outputOf(
  answer: SearchAnswer,
  { json, coloured }: { json?: boolean; coloured: boolean },
): SearchOutput {
  const { semantic, results } = answer;
  const remarks = [
    ...(semantic.state === 'broken' ? [`Searched by keyword only: ${semantic.reason}`] : []),
    ...(results.length === 0 && !json ? ['Nothing found.'] : []),
  ];
  const text = (lines: Piece[][]): string => lines.map((pieces) => lineOf(pieces, coloured)).join('');
  return {
    stdout: json ? jsonLineOf(answer) : results.map((result) => text(linesOf(result))).join('\n'),
    stderr: text(remarks.map((remark) => [remark])),
  };
}

function linesOf(result: SearchResult): Piece[][] {
  const { id, kind, type, project, agent, at, sessionId, title, snippet, highlights } = result;
  const isMemory = MEMORY_KINDS.some((one) => one === kind);
  const about = [
    `${type ?? kind} ${isMemory ? '#' : 'e'}${id}`,
    project,
    agent && agentTitle(agent),
    localTime(at),
    sessionId,
    remarkOn(result),
  ].filter(Boolean);
  return [
    marked(title, highlights.title, 'bold'),
    ...(snippet && snippet !== title ? [['  ', ...marked(snippet, highlights.snippet)]] : []),
    ['  ', { text: flat(about.join(' · ')), style: 'dim' }],
  ];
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
