import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { Core } from '../core/core.ts';
import type { Search } from '../search/search.ts';
import type { Recipient } from '../recall/recipient.ts';
import { wrap } from '../recall/render.ts';
import { identify } from './caller.ts';

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  readOnly: boolean;
  input: Shape;
  run(
    call: { core: Core; search: Search; caller: Recipient | undefined },
    args: z.output<z.ZodObject<Shape>>,
  ): string | Promise<string>;
}

/** Gives the function that adds the tool to a server. An unknown argument is refused: it may be a misspelt filter. */
export function defineTool<Shape extends z.ZodRawShape>(
  tool: Definition<Shape>,
): (server: McpServer, core: Core, search: Search) => void {
  const config = {
    description: tool.description,
    inputSchema: z.strictObject(tool.input) as z.ZodType,
    annotations: { readOnlyHint: tool.readOnly, destructiveHint: false, openWorldHint: false },
  };
  return (server, core, search) =>
    server.registerTool(tool.name, config, async (args, { _meta }) => {
      try {
        const text = await tool.run(
          { core, search, caller: identify(core, _meta) },
          args as z.output<z.ZodObject<Shape>>,
        );
        return { content: [{ type: 'text', text: wrap(text) }] };
      } catch (error) {
        return { isError: true, content: [{ type: 'text', text: core.explain(error) }] };
      }
    });
}
