import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { reasonOf, type Reply } from '../../contract/rpc.ts';
import { SECOND } from '../../core/clock.ts';
import type { Env } from '../../core/paths.ts';

interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env: Env;
}

export interface ProcessGroup {
  child: ChildProcessWithoutNullStreams;
  /** Kills the child and its descendants, and resolves once the child is gone. */
  end(): Promise<void>;
}

/**
 * A watcher in the child's group blocks on descriptor 3, and kills the group when our end of it closes. The OS closes
 * that however this process or thread ends, so no child can be orphaned.
 */
const LIFELINE = '(read _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

export function spawnGroup(launch: Launch): ProcessGroup {
  const { child, kill } = process.platform === 'win32' ? onWindows(launch) : onPosix(launch);
  const gone = new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
  return {
    child,
    end() {
      kill();
      return gone;
    },
  };
}

interface Spawned {
  child: ChildProcessWithoutNullStreams;
  kill: () => void;
}

function onPosix({ command, args, cwd, env }: Launch): Spawned {
  const child = spawn('/bin/sh', ['-c', LIFELINE, 'sh', command, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const kill = (): void => void child.stdio[3]?.destroy();
  child.once('exit', kill).once('error', kill);
  return { child, kill };
}

/**
 * Windows has no process groups. The child is not detached: that would give it a console window, and take it out of
 * the job object through which Node ends its children when it dies. `taskkill /T` reaches past a claude.cmd.
 */
function onWindows({ command, args, cwd, env }: Launch): Spawned {
  const options = { cwd, env, windowsHide: true };
  const system = (program: string): string =>
    join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows', 'System32', program);
  const child = /\.(?:cmd|bat)$/i.test(command)
    ? spawn(system('cmd.exe'), batchArguments(command, args), { ...options, windowsVerbatimArguments: true })
    : spawn(command, args, options);
  const kill = (): void => {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    spawn(system('taskkill.exe'), ['/PID', String(child.pid), '/T', '/F'], { env, windowsHide: true, stdio: 'ignore' })
      .once('error', () => child.kill())
      .once('exit', () => child.kill());
  };
  return { child, kill };
}

/**
 * Only cmd.exe can run a batch file. Quotes disarm all that it would interpret but `%`, which an empty expansion
 * breaks up. Captured text never comes this way: it goes by standard input.
 */
export function batchArguments(file: string, args: string[]): string[] {
  const quoted = [file, ...args].map(
    (word) => `"${word.replace(/(\\*)("|$)/g, '$1$1$2$2').replaceAll('%', '%%cd:~,%')}"`,
  );
  return ['/d', '/e:on', '/v:off', '/s', '/c', `"${quoted.join(' ')}"`];
}

/** Runs a short command for its output. The reason for a failure is what the command said. */
export async function runToEnd(launch: Launch, deadlineMs: number): Promise<Reply<string>> {
  const group = spawnGroup(launch);
  const { child } = group;
  const signal = AbortSignal.timeout(deadlineMs);
  child.stdin.destroy();
  try {
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close', { signal }),
    ]);
    if (child.exitCode === 0) return { ok: true, value: stdout };
    return {
      ok: false,
      reason: stderr.trim() || stdout.trim() || `it ended with ${child.exitCode ?? child.signalCode}`,
    };
  } catch (error) {
    return { ok: false, reason: signal.aborted ? `no answer in ${deadlineMs / SECOND} seconds` : reasonOf(error) };
  } finally {
    await group.end();
  }
}
