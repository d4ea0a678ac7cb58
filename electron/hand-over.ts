import { spawn } from 'node:child_process';
import { once } from 'node:events';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets another program stand in for this process: same terminal, same signals, same exit. */
export async function handOver(executable: string, args: string[], env: NodeJS.ProcessEnv): Promise<never> {
  const posix = process.platform !== 'win32';
  if (posix) process.execve?.(executable, [executable, ...args], env);

  // Without execve this process stays. In a group of its own, the child gets each Ctrl-C once, from here; on Windows
  // it gets it from the console. The channel carries nothing: it closes when this process ends, however it ends.
  const child = spawn(executable, args, { env, detached: posix, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  for (const signal of SIGNALS) process.on(signal, () => posix && child.kill(signal));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  return process.exit(code ?? 1);
}

/** The child's side of `handOver`: calls back if the process that handed over was killed. */
export function onLauncherKilled(end: () => void): void {
  if (!process.channel) return;
  if (!process.connected) return end();
  process.once('disconnect', end);
  process.channel.unref();
}
