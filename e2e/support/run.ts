import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { CLAUDE, type Sandbox } from './sandbox.ts';

/** The host's Node, on which npm's `cairn` starts. Benchmarks themselves run on Electron's. */
export const NODE = process.versions.electron ? (process.env.npm_node_execpath ?? 'node') : process.execPath;

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
}

/** Runs a program to its end, in the sandbox's environment and project. */
export async function run(sandbox: Sandbox, command: string, args: string[], options: RunOptions = {}): Promise<Ran> {
  const child = spawn(command, args, {
    cwd: options.cwd ?? sandbox.project,
    env: { ...sandbox.env, ...options.env },
    timeout: 300_000,
  });
  // A program may well exit without reading its input.
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}

/** One `claude -p` conversation with the real CLI. */
export function runClaude(
  sandbox: Sandbox,
  prompt: string,
  args: string[] = [],
  options: RunOptions = {},
): Promise<Ran> {
  const tools = 'Read,Write,Edit,Bash,Agent,ToolSearch,mcp__plugin_cairn_cairn';
  return run(
    sandbox,
    CLAUDE,
    ['-p', prompt, '--permission-mode', 'dontAsk', '--allowedTools', tools, ...args],
    options,
  );
}
