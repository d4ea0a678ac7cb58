import * as z from 'zod';
import { MEMORY_TYPES } from '../contract/memory.ts';
import { parse, Refusal } from '../contract/rpc.ts';
import { EVIDENCE_KINDS, RESULT_KINDS, searchQuerySchema } from '../contract/search.ts';
import { remarkOn } from '../contract/wording.ts';
import { boundsOfDay } from '../core/clock.ts';
import { isNarrowed } from '../search/filters.ts';
import { oneLine } from '../text/text.ts';
import { memoryLine, messageLine } from './format.ts';
import { lookUp } from './refs.ts';
import { defineTool } from './tool.ts';

const day = z.iso.date().optional();

export const searchTool = defineTool({
  name: 'search',
  description:
    'Search the memory of earlier work: memories (#id) and the prompts, replies and commands behind them (e-ids). ' +
    'Returns a compact index; open what looks useful with get_observations.',
  readOnly: true,
  input: {
    query: z
      .string()
      .trim()
      .max(10_000)
      .default('')
      .describe('Words, a question, an identifier or a "quoted phrase". Without it, the newest that pass the filters'),
    limit: z.int().min(1).max(50).default(10),
    project: z.string().max(4096).optional().describe('A name or path, or "*" for all. By default the current project'),
    kinds: z.array(z.enum(RESULT_KINDS)).optional(),
    type: z.enum(MEMORY_TYPES).optional(),
    file: z.string().max(4096).optional().describe('Only what concerns this file'),
    since: day.describe('First day, as YYYY-MM-DD'),
    until: day.describe('Last day, as YYYY-MM-DD'),
  },
  async run(call, { query, limit, project, since, until, ...filters }) {
    const { core, search, caller } = call;
    const here = caller && !project;
    if (here && caller.projectId === undefined)
      throw new Refusal('Nothing is stored for this project yet. Pass project "*" to search the others.');
    const request = parse(searchQuerySchema, {
      ...filters,
      q: query,
      limit,
      projectId: here ? caller.projectId : undefined,
      project: project && project !== '*' ? project : undefined,
      since: since && boundsOfDay(since)?.since,
      until: until && boundsOfDay(until)?.until,
    });
    if (!query && !isNarrowed(request)) throw new Refusal('Pass a query, a project or a filter.');
    const { results, lanes, semantic } = await search.query(request);
    const lines = results.flatMap((result) => {
      const { id, kind, title, snippet, project: name } = result;
      const found = lookUp(core, EVIDENCE_KINDS.some((evidence) => evidence === kind) ? `e${id}` : id);
      if (!found) return [];
      const line = found.memory
        ? memoryLine(call, found.memory)
        : `${messageLine(found.evidence)}${here ? '' : ` (in ${oneLine(name, 80)})`}`;
      const remark = remarkOn(result);
      return `- ${line}${remark ? ` [${remark}]` : ''}${snippet && snippet !== title ? `\n  ${oneLine(snippet, 160)}` : ''}`;
    });
    return [
      ...(lines.length > 0
        ? lines
        : [`Nothing found${here ? ' in this project. Pass project "*" to search all' : ''}.`]),
      ...(lanes.length > 0 ? [`Searched by: ${lanes.join(', ')}.`] : []),
      ...(semantic.state === 'broken' ? [`Search by meaning is broken: ${semantic.reason}`] : []),
    ].join('\n');
  },
});
