import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { pathsFor } from '../../worker/core/paths.ts';
import { readLiveEndpoint } from '../../worker/core/endpoint.ts';
import { NODE } from './run.ts';
import { REPOSITORY, type Sandbox } from './sandbox.ts';

export interface McpClient {
  /** The tool's text. Throws if the tool reports an error. With `toolUseId`, it calls as Claude Code does. */
  call(tool: string, args: Record<string, unknown>, toolUseId?: string): Promise<string>;
}

/** A plain MCP client of the running worker, which knows only the port and the token. */
export async function mcpClient(sandbox: Sandbox): Promise<McpClient> {
  const endpoint = readLiveEndpoint(pathsFor(sandbox.env));
  if (!endpoint) throw new Error('No worker is running.');
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${endpoint.token}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${endpoint.port}/mcp`), { requestInit }),
  );
  sandbox.defer(() => client.close());
  return toolCaller(client);
}

function toolCaller(client: Client): McpClient {
  return {
    async call(name, args, toolUseId) {
      const result = await client.callTool({ name, arguments: args, _meta: { 'claudecode/toolUseId': toolUseId } });
      const text = (result.content as { text: string }[]).map((block) => block.text).join('\n');
      if (result.isError) throw new Error(text);
      return text;
    },
  };
}

/** The official client, on the installed command and a configuration that names no port or token. */
export async function stdioClient(
  sandbox: Sandbox,
  { cwd = sandbox.project, args = [] as string[], env = {}, name = 'some-editor' } = {},
): Promise<McpClient & { tools: string[] }> {
  const client = new Client({ name, version: '1' });
  const command = [join(REPOSITORY, 'dist/bin.cjs'), 'mcp', ...args];
  await client.connect(
    new StdioClientTransport({ command: NODE, args: command, cwd, env: { ...sandbox.env, ...env } }),
  );
  sandbox.defer(() => client.close());
  return { ...toolCaller(client), tools: (await client.listTools()).tools.map((tool) => tool.name) };
}
