import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Core } from '../core/core.ts';
import { VERSION } from '../core/install.ts';
import type { Search } from '../search/search.ts';
import { getObservations } from './get-observations.ts';
import { remember } from './remember.ts';
import { searchTool } from './search.ts';
import { timeline } from './timeline.ts';

const OPTIONS = {
  instructions:
    'Cairn remembers earlier conversations about this project. Search it when the user refers to past work, or ' +
    'before working out again why something is as it is.',
  // Shared, since each server would otherwise build its own.
  jsonSchemaValidator: new AjvJsonSchemaValidator(),
};

/** One server for each request, with no session: so there is nothing that a restart of the worker could lose. */
export async function handleMcp(
  core: Core,
  search: Search,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
  const server = new McpServer({ name: 'cairn', version: VERSION }, OPTIONS);
  for (const register of [searchTool, timeline, getObservations, remember]) register(server, core, search);
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  response.once('close', () => void server.close().catch((error: unknown) => core.log.bug(error)));
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
