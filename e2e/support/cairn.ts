import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import type { Status } from '../../worker/contract/status.ts';
import { run, type Ran, type RunOptions } from './run.ts';
import { REPOSITORY, type Sandbox } from './sandbox.ts';
import { until } from './until.ts';

/** The built command, on the runtime that ships and with no launcher between. */
const CLI = join(REPOSITORY, 'dist/cli.js');
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

/** Runs `cairn ARGS` to its end. */
export function cairn(sandbox: Sandbox, args: string[], options: RunOptions = {}): Promise<Ran> {
  return run(sandbox, electronRuntime(), [CLI, ...args], { ...options, env: { ...AS_NODE, ...options.env } });
}

/** The same for a command that has to succeed. Gives what it printed. */
export async function succeed(sandbox: Sandbox, args: string[], options?: RunOptions): Promise<string> {
  const { code, stdout, stderr } = await cairn(sandbox, args, options);
  if (code !== 0) throw new Error(`cairn ${args.join(' ')} ended with ${code}: ${stderr}${stdout}`);
  return stdout;
}

/** What such a command answers with `--json`. */
export async function json(sandbox: Sandbox, ...args: string[]): Promise<ReturnType<typeof JSON.parse>> {
  return JSON.parse(await succeed(sandbox, [...args, '--json']));
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  pid: number;
  /** SIGTERM. Resolves once the process has ended. */
  stop(): Promise<void>;
  /** SIGKILL. */
  kill(): Promise<void>;
}

export interface Served extends Started {
  port: number;
}

/** Starts `cairn ARGS`, which is stopped with the sandbox if it still runs then. */
export function startCairn(sandbox: Sandbox, args: string[], env: RunOptions['env'] = {}): Started {
  const child = spawn(electronRuntime(), [CLI, ...args], {
    cwd: sandbox.home,
    env: { ...sandbox.env, ...AS_NODE, ...env },
  });
  const exited = once(child, 'exit');
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal);
    // A process that a test has suspended would never see the signal.
    if (process.platform !== 'win32') child.kill('SIGCONT');
    await exited;
  };
  const stop = (): Promise<void> => end('SIGTERM');
  sandbox.defer(stop);
  return { child, pid: child.pid ?? 0, stop, kill: () => end('SIGKILL') };
}

/** Resolves once the worker is listening. */
export async function serve(sandbox: Sandbox, env?: RunOptions['env']): Promise<Served> {
  const started = startCairn(sandbox, ['serve', '--json'], env);
  const { child } = started;
  const complaint = text(child.stderr);
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
  if (!Buffer.isBuffer(line)) throw new Error(`cairn serve did not start: ${await complaint}`);
  return { ...started, port: (JSON.parse(line.toString()) as { port: number }).port };
}

export interface Endpoint {
  port: number;
  token: string;
}

export function endpointOf({ data }: Sandbox): Endpoint {
  return JSON.parse(readFileSync(join(data, 'endpoint.json'), 'utf8')) as Endpoint;
}

/** A request to the running worker: a GET, or a POST of `body` as JSON. */
export function api(sandbox: Sandbox, path: string, body?: unknown): Promise<Response> {
  const { port, token } = endpointOf(sandbox);
  return fetch(`http://127.0.0.1:${port}${path}`, {
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    ...(body === undefined ? {} : { method: 'POST', body: JSON.stringify(body) }),
  });
}

export async function status(sandbox: Sandbox): Promise<Status> {
  return (await (await api(sandbox, '/api/status')).json()) as Status;
}

export async function untilDrained(sandbox: Sandbox, seconds?: number): Promise<void> {
  await until('no message is pending', async () => (await status(sandbox)).messages.pending === 0, seconds);
}
