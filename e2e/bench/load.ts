import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Endpoint } from '../support/cairn.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { workload } from '../support/workload.ts';

const CONNECTIONS = 16;
const EVENT_BYTES = 2048;

export async function startFloorServer(sandbox: Sandbox): Promise<Endpoint> {
  const child = spawn(
    process.execPath,
    [join(import.meta.dirname, 'floor-server.ts'), join(sandbox.home, 'floor.db')],
    {
      env: { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1' },
    },
  );
  sandbox.defer(() => child.kill());
  const [port] = (await once(child.stdout, 'data')) as [Buffer];
  return { port: Number(port.toString()), token: '' };
}

/** Makes the 2 KB payload of the nth call of a conversation: the workload's tools and text, cut or repeated to size. */
export function eventMaker(cwd: string): (sessionId: string, n: number) => string {
  const templates = workload({ calls: 300, prompts: 1, seed: 7, cwd })
    .filter(({ tool_name }) => tool_name)
    .map(({ tool_name, tool_input, tool_response = {} }) => {
      const text = String(
        tool_response.stdout ??
          tool_response.content ??
          tool_response.originalFile ??
          Object(tool_response.file).content,
      );
      const event = { hook_event_name: 'PostToolUse', cwd, tool_name, tool_input };
      const room = EVENT_BYTES - JSON.stringify(event).length - 160;
      const filler = text.padEnd(room, text).slice(0, room);
      const response =
        tool_name === 'Bash'
          ? { stdout: filler }
          : tool_name === 'Edit'
            ? { originalFile: filler }
            : { content: filler };
      return JSON.stringify({ ...event, tool_response: response }).slice(1);
    });
  return (sessionId, n) =>
    `{"session_id":"${sessionId}","tool_use_id":"toolu_${crypto.randomUUID().slice(-24)}",${templates[n % templates.length]}`;
}

/**
 * Posts `count` events over 16 connections, each a conversation, and gives the rate a second. It speaks HTTP
 * by hand, since a full client would take the core that the server needs.
 */
export async function postEvents(
  { port, token }: Endpoint,
  count: number,
  event: ReturnType<typeof eventMaker>,
): Promise<number> {
  let sent = 0;
  const start = performance.now();
  const conversation = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const sessionId = crypto.randomUUID();
      const socket = connect({ port, host: '127.0.0.1', noDelay: true }, next).on('error', reject).on('close', resolve);
      socket.on('data', (reply) =>
        reply.includes('HTTP/1.1 204') ? next() : socket.destroy(new Error(`Not acknowledged: ${reply.toString()}`)),
      );
      function next(): void {
        if (sent === count) return void socket.end();
        const body = event(sessionId, sent++);
        socket.write(
          `POST /api/hook HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
        );
      }
    });
  await Promise.all(Array.from({ length: CONNECTIONS }, conversation));
  return (count / (performance.now() - start)) * 1000;
}
