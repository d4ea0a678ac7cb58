#!/usr/bin/env node
// What `cairn` runs. A search takes less time than Node needs to load ES modules, node:http or an argument parser. So
// this small CommonJS file hands a search to the running Cairn as it was typed, and the other everyday commands
// to over-port.ts. All else goes to the launcher.
import { connect } from 'node:net';
import type { Args, Result } from '../worker/contract/requests.ts';
import type { Reply } from '../worker/contract/rpc.ts';
import { isColoured, outliveClosedPipes } from '../worker/cli/terminal.ts';
import { readLiveEndpoint, type Endpoint } from '../worker/core/endpoint.ts';
import { pathsFor } from '../worker/core/paths.ts';

const PATIENCE_MS = 3000;
const EVERYDAY =
  /^(?:search|list|show|recap|why|context|add|pin|unpin|retire|delete|restore|status|usage|failed|retry|dismiss|pause|resume|projects)$/;

function launch(): void {
  void import('./cairn.ts');
}

/** Whatever goes wrong here, the launcher tries again and says why. */
function searchAt({ port, token }: Endpoint, args: string[]): void {
  const line: Args<'search.command'> = { args, cwd: process.cwd(), coloured: isColoured(), timeZone: process.env.TZ };
  const body = JSON.stringify(line);
  const socket = connect(port, '127.0.0.1').setTimeout(PATIENCE_MS, () => socket.destroy());
  // An answer to HTTP/1.0 comes in one piece, and ends with the connection.
  socket.write(
    'POST /api/request/search.command HTTP/1.0\r\nHost: 127.0.0.1\r\n' +
      `Authorization: Bearer ${token}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );
  outliveClosedPipes();
  const parts: Buffer[] = [];
  socket.on('data', (part: Buffer) => parts.push(part)).on('error', () => {});
  socket.on('close', () => {
    const output = outputIn(Buffer.concat(parts).toString());
    if (!output) return launch();
    if (output.stderr) process.stderr.write(output.stderr);
    process.stdout.write(output.stdout, () => process.exit());
  });
}

function outputIn(response: string): Result<'search.command'> {
  try {
    const reply = JSON.parse(response.slice(response.indexOf('{'))) as Reply<Result<'search.command'>>;
    return reply.ok ? reply.value : null;
  } catch {
    // It was cut off, or never came.
    return null;
  }
}

const [command = '', ...args] = process.argv.slice(2);
const endpoint = EVERYDAY.test(command) && readLiveEndpoint(pathsFor(process.env));
if (!endpoint) launch();
else if (command === 'search') searchAt(endpoint, args);
else (require('./over-port.cjs') as typeof import('./over-port.ts')).runOverPort([command, ...args], launch);
