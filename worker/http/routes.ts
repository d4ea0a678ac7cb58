import * as z from 'zod';
import { requests, type Args, type RequestName } from '../contract/requests.ts';
import { parse, type Requester } from '../contract/rpc.ts';
import { searchQuerySchema } from '../contract/search.ts';
import type { Status } from '../contract/status.ts';
import { boundsOfDay } from '../core/clock.ts';
import type { Search } from '../search/search.ts';
import { announceChanges } from '../views/announce.ts';
import { HttpRefusal } from './exchange.ts';
import { answerHook, type HookParts } from './hook.ts';
import type { Exchange, Routes } from './server.ts';
import { answerSessionEnd } from './session-end.ts';

/** What the command line needs. The token does not open the settings, which say where text is sent. */
const OVER_THE_PORT =
  /^(?:status|search|doctor|export|projects|plugin|imports|distil|jobs|held|queue|capture|usage|memories|messages|conversations|recall|recap|why|forget)(?:\.|$)/;

/** A day stands for its first or its last millisecond, in local time. */
function timeSchema(bound: 'since' | 'until'): z.ZodType<number, string> {
  const timeOf = (text: string): number | undefined => {
    if (/^\d+$/.test(text)) return Number(text);
    return /^\d{4}-\d\d-\d\d$/.test(text) ? boundsOfDay(text)?.[bound] : Date.parse(text);
  };
  return z.string().transform(timeOf).pipe(z.number('expected a date, or milliseconds since 1970'));
}

const searchParameters = z.looseObject({
  limit: z.coerce.number().optional(),
  projectId: z.coerce.number().optional(),
  kind: z
    .string()
    .transform((kinds) => kinds.toLowerCase().split(','))
    .optional(),
  since: timeSchema('since').optional(),
  until: timeSchema('until').optional(),
  typing: z.stringbool().optional(),
});

interface RouteParts extends HookParts {
  search: Search;
  status: () => Status;
  request: Requester<typeof requests>;
  onShutdownRequest: (() => void) | undefined;
}

export function routesFor({ core, search, recall, watcher, status, request, onShutdownRequest }: RouteParts): Routes {
  const mcp = async ({ request: incoming, response, body }: Exchange): Promise<void> => {
    const { handleMcp } = await import('../mcp/over-http.ts');
    await handleMcp(core, request, incoming, response, body);
  };
  const answerSearch = ({ request: { url = '' } }: Exchange): unknown => {
    const named = [...new URL(url, 'http://localhost').searchParams].filter(
      ([name, value]) => name === 'q' || value !== '',
    );
    const { kind, ...parameters } = parse(searchParameters, Object.fromEntries(named));
    return search.query(parse(searchQuerySchema, { ...parameters, kinds: kind }));
  };
  const changes = ({ response }: Exchange): void => {
    response.writeHead(200, { 'content-type': 'application/jsonl' }).flushHeaders();
    const stop = announceChanges(core, status, (event) => response.write(`${JSON.stringify(event)}\n`));
    response.once('close', stop);
  };
  const shutDown = ({ response }: Exchange): void => {
    if (!onShutdownRequest) throw new HttpRefusal(409, 'The app is running this worker. Quit it from its tray.');
    response.once('close', onShutdownRequest);
  };

  const routes: Routes = new Map<string, (exchange: Exchange) => unknown>([
    ['POST /api/hook', (exchange) => answerHook({ core, recall, watcher }, exchange)],
    ['POST /api/session/end', (exchange) => answerSessionEnd(core, exchange)],
    ['GET /api/status', () => status()],
    ['GET /api/changes', changes],
    ['GET /api/search', answerSearch],
    ['POST /api/shutdown', shutDown],
    ['POST /mcp', mcp],
    ['GET /mcp', mcp],
    ['DELETE /mcp', mcp],
  ]);
  for (const name of Object.keys(requests) as RequestName[]) {
    if (OVER_THE_PORT.test(name))
      routes.set(`POST /api/request/${name}`, ({ body }) => request(name, (body ?? {}) as Args<typeof name>));
  }
  // Whether the caller's turn is private may be in lines that were only just written.
  routes.set('POST /api/request/tools.call', async ({ body }) => {
    await watcher.catchUp();
    return request('tools.call', body as Args<'tools.call'>);
  });
  return routes;
}
