import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Reply } from '../contract/rpc.ts';
import type { ToolCall } from '../contract/tools.ts';
import { VERSION } from '../core/install.ts';
import { TOOLS } from './tools.ts';

const OPTIONS = {
  instructions:
    'Cairn remembers earlier conversations about this project. Search it when the user refers to past work, or ' +
    'before working out again why something is as it is.',
  // Shared, since each server would otherwise build its own.
  jsonSchemaValidator: new AjvJsonSchemaValidator(),
};

/** A server that offers every tool, and leaves each call to `answer`. */
export function createMcpServer(answer: (call: ToolCall) => Promise<Reply<string>>): McpServer {
  const server = new McpServer({ name: 'cairn', version: VERSION }, OPTIONS);
  for (const { name, description, schema, readOnly, alwaysLoaded } of TOOLS) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    const hints = alwaysLoaded && { _meta: { 'anthropic/alwaysLoad': true } };
    server.registerTool(name, { description, inputSchema: schema, annotations, ...hints }, async (args, { _meta }) => {
      const reply = await answer({ name, args, meta: _meta });
      return reply.ok
        ? { content: [{ type: 'text', text: reply.value }] }
        : { isError: true, content: [{ type: 'text', text: reply.reason }] };
    });
  }
  return server;
}
