import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { reasonOf } from '../contract/rpc.ts';
import { createMcpServer } from '../mcp/server.ts';
import { withLink, type Context } from './link.ts';

/** Serves the tools until the client closes standard input. Each call finds the worker, or opens the store, anew. */
export async function serveMcp(context: Context, { project = workingFolder() }: { project?: string }): Promise<void> {
  const sessionId = `mcp-${randomUUID()}`;
  const off = context.env.CAIRN_OFF === '1';
  const mcp = createMcpServer(async (call) => {
    const client = { name: mcp.server.getClientVersion()?.name ?? '', sessionId, project, off };
    try {
      return { ok: true, value: await withLink(context, 'read', ({ ask }) => ask('tools.call', { ...call, client })) };
    } catch (error) {
      return { ok: false, reason: reasonOf(error) };
    }
  });
  await mcp.connect(new StdioServerTransport());
}

/** A desktop app starts its servers at the top of the disk, which is no project. */
function workingFolder(): string | undefined {
  const folder = process.cwd();
  return dirname(folder) === folder ? undefined : folder;
}
