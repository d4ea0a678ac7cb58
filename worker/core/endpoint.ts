import { closeSync, constants, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, readTextIfAny, statIfAny, writeWhole } from './files.ts';
import type { Paths } from './paths.ts';

export interface Endpoint {
  port: number;
  token: string;
  pid: number;
}

/**
 * How a reader tells that the writer still runs, which a pid cannot: it may be a zombie's, or reused.
 * - `descriptor` (Linux): the process holds this very file open. A shell checks that without starting a process.
 * - `lock` (Windows): the process holds endpoint.lock open, and shares it with nobody.
 * - `start` (macOS and the rest): `ps` gives the same start time for the pid.
 */
const PROOFS = ['descriptor', 'lock', 'start'] as const;
type Proof = (typeof PROOFS)[number];
const NATIVE_PROOF = process.platform === 'linux' ? 'descriptor' : process.platform === 'win32' ? 'lock' : 'start';

/** libuv's UV_FS_O_EXLOCK, which Node passes on but does not name. */
const UNSHARED = 0x1000_0000;

const curlConfig = ({ data }: Paths): string => join(data, 'endpoint.curl');
const lockFile = ({ data }: Paths): string => join(data, 'endpoint.lock');

/**
 * New at every start: a running Claude Code sends its token to whoever takes the port after Cairn. Told 401 by the
 * next worker, it asks the plugin for the new one.
 */
export function portToken(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString('hex');
}

/** Tells hooks and commands where this process listens. Returns the function that takes it back. */
export function publishEndpoint(
  paths: Paths,
  { port, token }: Omit<Endpoint, 'pid'>,
  proof: Proof = NATIVE_PROOF,
): () => void {
  const { pid } = process;
  writeWhole(
    curlConfig(paths),
    `url = "http://127.0.0.1:${port}/api/hook"\nheader = "Authorization: Bearer ${token}"\n`,
  );
  const part = `${paths.endpoint}.${pid}.part`;
  const file = openSync(part, 'w', 0o600);
  const held = [file];
  if (proof === 'lock') held.push(openSync(lockFile(paths), constants.O_RDWR | constants.O_CREAT | UNSHARED));
  const evidence = proof === 'start' ? startOf(pid) : String(file);
  // The hook script splits this line at its quotes, so the order of the keys matters.
  writeFileSync(file, `${JSON.stringify({ port, token, pid, proof, evidence })}\n`);
  renameSync(part, paths.endpoint);
  return () => {
    if (held.length > 0) withdrawEndpoint(paths);
    for (const descriptor of held.splice(0)) closeSync(descriptor);
  };
}

/** Leaves alone an endpoint that another live worker has published meanwhile. */
export function withdrawEndpoint(paths: Paths): void {
  if ((readLiveEndpoint(paths)?.pid ?? process.pid) !== process.pid) return;
  rmSync(paths.endpoint, { force: true });
  rmSync(curlConfig(paths), { force: true });
}

/** Undefined unless the worker that wrote the file is alive: anyone could be listening on that port by now. */
export function readLiveEndpoint(paths: Paths): Endpoint | undefined {
  const stored = jsonIfAny(readTextIfAny(paths.endpoint) ?? '');
  if (!isPublished(stored)) return undefined;
  const { port, token, pid, proof, evidence } = stored;
  const endpoint = { port, token, pid };
  const checks: Record<Proof, () => boolean> = {
    descriptor: () => isSameFile(`/proc/${endpoint.pid}/fd/${evidence}`, paths.endpoint),
    lock: () => isUnshared(lockFile(paths)),
    start: () => startOf(endpoint.pid) === evidence,
  };
  return checks[proof]() ? endpoint : undefined;
}

/** Checked by hand, since every command reads this file and the schema library takes longer to load than one runs. */
function isPublished(value: unknown): value is Endpoint & { proof: Proof; evidence: string } {
  const { port, token, pid, proof, evidence } = Object(value) as Record<string, unknown>;
  return (
    [port, pid].every(Number.isInteger) &&
    [token, evidence].every((text) => typeof text === 'string') &&
    PROOFS.some((known) => known === proof)
  );
}

/** The file is not synced, so a power cut can leave it empty. */
function jsonIfAny(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isSameFile(...paths: [string, string]): boolean {
  const [one, other] = paths.map(statIfAny);
  return one !== undefined && one.ino === other?.ino && one.dev === other.dev;
}

function isUnshared(path: string): boolean {
  try {
    readTextIfAny(path);
    return false;
  } catch (error) {
    if (hasCode(error, 'EBUSY')) return true;
    throw error;
  }
}

/** Undefined for a zombie, and if there is no such process. */
function startOf(pid: number): string | undefined {
  // Not imported, so that a command on another system does not load it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout, error } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC0' },
    encoding: 'utf8',
  });
  if (error) throw error;
  return /^[^Z\s]\S*\s+(.+)/.exec(stdout.trim())?.[1];
}
