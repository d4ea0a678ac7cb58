import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { requests } from '../contract/requests.ts';
import type { Requester } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { createMcpServer } from './server.ts';

/** One server for each request, with no session: so there is nothing that a restart of the worker could lose. */
export async function handleMcp(
  core: Core,
  ask: Requester<typeof requests>,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
  const server = createMcpServer((call) => ask('tools.call', call));
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  response.once('close', () => void server.close().catch((error: unknown) => core.log.bug(error)));
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
