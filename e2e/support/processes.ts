import { readdirSync, readFileSync } from 'node:fs';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import { hasCode } from '../../worker/core/files.ts';
import { run } from './run.ts';
import type { Sandbox } from './sandbox.ts';

// These read /proc, so the tests and benchmarks that use them run on Linux only.

function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES')) return '';
    throw error;
  }
}

/** The observer's children, known by their arguments and by this sandbox's HOME. */
export function observerChildren({ home }: Sandbox): number[] {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && procFile(pid, 'cmdline').includes('stream-json'))
    .filter((pid) => procFile(pid, 'environ').split('\0').includes(`HOME=${home}`))
    .map(Number);
}

/** `VmRSS` is resident memory now, `VmHWM` its peak, and `RssAnon` the part that no other process can share. */
export function megabytesOf(pid: number, field: 'VmRSS' | 'VmHWM' | 'RssAnon' = 'VmRSS'): number {
  return megabytesIn(procFile(pid, 'status'), field);
}

/** User and system time so far, in steps of 10 ms. */
export function cpuMillisecondsOf(pid: number): number {
  const fields = procFile(pid, 'stat').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** The resident memory of Electron's Node with nothing loaded, in MB. */
export async function emptyRuntimeMegabytes(sandbox: Sandbox): Promise<number> {
  const script = "setTimeout(() => console.log(fs.readFileSync('/proc/self/status', 'utf8')), 1000)";
  const { stdout } = await run(sandbox, electronRuntime(), ['-e', script], { env: { ELECTRON_RUN_AS_NODE: '1' } });
  return megabytesIn(stdout, 'VmRSS');
}

function megabytesIn(status: string, field: string): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
}
