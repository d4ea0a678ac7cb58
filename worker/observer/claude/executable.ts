import { statSync } from 'node:fs';
import isOlder from 'semver/functions/lt.js';
import type { Reply } from '../../contract/rpc.ts';
import { MINUTE, SECOND } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import type { Env } from '../../core/paths.ts';
import { quoted } from '../call/failure.ts';
import { commandEnv, emptyFolder } from './environment.ts';
import { findProgram } from './find-program.ts';
import { runToEnd } from './process-group.ts';

interface Claude {
  path: string;
  version: string;
}

const OLDEST = {
  /** Older ones ignore a hook's `args`, or reject all hooks over an event that they do not know. */
  plugin: { version: '2.1.150', role: "for Cairn's plugin" },
  /** The first to honour `verbatimPrompts`. Before it, an `@path` in captured text makes the CLI send that file. */
  observer: { version: '2.1.248', role: 'to be the observer' },
};

const lastFound = new WeakMap<Core, { file: string; claude: Promise<Reply<Claude>> }>();

/** The user's own `claude`. Its version is asked once, and again when the file has changed. */
export async function findClaude(core: Core): Promise<Reply<Claude>> {
  const { executable } = core.settings.observer;
  const path = await findProgram(core, executable ?? 'claude');
  const stats = path && statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const reason = executable
      ? `Claude Code was not found: observer.executable is ${executable}, which is not a program.`
      : 'Claude Code was not found. Install it, or set observer.executable to the path of `claude`.';
    return { ok: false, reason };
  }

  const file = [path, stats.ino, stats.size, stats.mtimeMs].join();
  let found = lastFound.get(core);
  if (found?.file !== file) lastFound.set(core, (found = { file, claude: identify(core, path) }));
  const claude = await found.claude;
  // A launcher stays the same file while what it launches is mended or updated.
  if (!claude.ok || tooOld(claude.value.version)) lastFound.delete(core);
  return claude;
}

/** Why this version cannot serve, or null if it can. */
export function tooOld(version: string, use: keyof typeof OLDEST = 'observer'): string | null {
  const oldest = OLDEST[use];
  return isOlder(version, oldest.version, { loose: true })
    ? `Claude Code ${version} is too old ${oldest.role}, which needs ${oldest.version} or later. Run \`claude update\`.`
    : null;
}

/** Runs one of Claude Code's own commands, with no credentials, and gives what it printed. */
export async function runClaudeCommand(core: Core, args: string[], env: Env = {}): Promise<Reply<string>> {
  const claude = await findClaude(core);
  return claude.ok ? run(core, claude.value.path, args, MINUTE, env) : claude;
}

async function identify(core: Core, path: string): Promise<Reply<Claude>> {
  const ran = await run(core, path, ['--version'], 20 * SECOND);
  if (!ran.ok) return ran;
  const version = /\b\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(ran.value)?.[0];
  return version ? { ok: true, value: { path, version } } : { ok: false, reason: `${path} did not tell its version.` };
}

async function run(
  core: Core,
  command: string,
  args: string[],
  deadlineMs: number,
  env: Env = {},
): Promise<Reply<string>> {
  const ran = await runToEnd(
    { command, args, cwd: emptyFolder(core), env: { ...commandEnv(core, command), ...env } },
    deadlineMs,
  );
  return ran.ok ? ran : { ok: false, reason: `\`${[command, ...args].join(' ')}\` failed: ${quoted(ran.reason)}` };
}
