import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { hasCode } from '../core/files.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { hookParser, HttpRefusal, jsonOf, readBody, sendJson } from './exchange.ts';

// An import would also load the module's WebSocket, and with it all of undici.
const { createServer } = process.getBuiltinModule('node:http');

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  body: unknown;
}

/** By `METHOD /path`. A route answers with JSON, unless it has written the response itself. */
export type Routes = Map<string, (exchange: Exchange) => unknown>;

export interface Listener {
  port: number;
  close(): void;
}

const LAST_PORT = 'last port';
const OWN_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i;

/** Listens on loopback, on the port of the settings or, if that is taken, on a free one. */
export async function listen(core: Core, token: string, routes: Routes): Promise<Listener> {
  const secret = Buffer.from(token);
  const parseHook = hookParser();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = '', origin, authorization = '' } = request.headers;
    if (origin !== undefined)
      throw new HttpRefusal(403, 'Requests from web pages are refused: drop the Origin header.');
    if (!OWN_HOST.test(host)) throw new HttpRefusal(403, 'The Host header must be 127.0.0.1 or localhost.');
    const offered = Buffer.from(/^bearer +(.*)/i.exec(authorization)?.[1] ?? '');
    if (offered.length !== secret.length || !timingSafeEqual(offered, secret)) {
      throw new HttpRefusal(401, 'Send "Authorization: Bearer <token>" with the token from endpoint.json.');
    }
    const name = `${request.method} ${request.url?.split('?', 1)[0]}`;
    const route = routes.get(name);
    if (!route) throw new HttpRefusal(404, `There is no route ${name}.`);
    const parseBody = name === 'POST /api/hook' ? parseHook : jsonOf;
    const value = await route({ request, response, body: await parseBody(await readBody(request)) });
    if (!response.headersSent) sendJson(response, 200, value);
  }

  function refuse(response: ServerResponse, error: unknown): void {
    const fault = core.db.storageFault(error);
    const status = error instanceof HttpRefusal ? error.status : error instanceof Refusal ? 400 : fault ? 507 : 500;
    const reason = core.explain(error);
    if (response.headersSent) response.destroy();
    else sendJson(response, status, { error: reason });
  }

  const server = createServer(
    (request, response) => void answer(request, response).catch((error: unknown) => refuse(response, error)),
  );
  try {
    // "Any port" tries the last one first, because a running Claude Code keeps the MCP address that it started with.
    await bind(server, core.settings.port || (readNumber(core.db, LAST_PORT) ?? 0));
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    core.log.info('the port is taken, so a free one is used');
    await bind(server, 0);
  }
  const { port } = server.address() as AddressInfo;
  if (readNumber(core.db, LAST_PORT) !== port) writeNumber(core.db, LAST_PORT, port);
  return { port, close: () => server.close().closeAllConnections() };
}

async function bind(server: Server, port: number): Promise<void> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
