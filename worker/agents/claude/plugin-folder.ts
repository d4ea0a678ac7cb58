import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { readTextIfAny, writeWhole } from '../../core/files.ts';
import { PLUGIN_SOURCE, VERSION } from '../../core/install.ts';
import { isRecord } from '../../text/json.ts';
import type { Env, Paths } from '../../core/paths.ts';
import { shellQuote } from '../../text/shell.ts';

const SCRIPT = 'hooks/hook.sh';

/** Claude Code reads the plugin in place, so it stands in the data folder, which stays when the app moves. */
export const pluginFolder = ({ data }: Paths): string => join(data, 'claude-plugin');

export const hookScript = (paths: Paths): string => join(pluginFolder(paths), SCRIPT);

/**
 * The script is its own command wherever it can be. A Claude Code before 2.1.139 ignores `args`, and a bare shell
 * would run the payload.
 */
export function hookCommand(paths: Paths): { command: string; args: string[] } {
  const script = hookScript(paths);
  return process.platform === 'win32' ? { command: shell(), args: [script] } : { command: script, args: [] };
}

/** What the script needs and this machine lacks, and how to get it. */
export function missingTool(env: Env): { reason: string; fix: string } | undefined {
  const fix = (tool: string): string =>
    process.platform === 'win32' ? 'Install Git for Windows.' : `Install ${tool}.`;
  const has = (program: string): boolean => which.sync(program, { path: env.PATH, nothrow: true }) !== null;
  if (!has(shell()))
    return { reason: `The hook script needs ${shell()}, which was not found.`, fix: fix('a POSIX shell') };
  if (!has('curl')) return { reason: 'The hook script needs curl, which is not on the PATH.', fix: fix('curl') };
  return undefined;
}

/** Copies the plugin there, filled in with what only this machine knows. Files that are the same are not touched. */
export function writePlugin(paths: Paths, port: number): void {
  const asIs = (text: string): string => text;
  const files: Record<string, (text: string) => string> = {
    '.claude-plugin/plugin.json': (text) => withValues(text, { version: VERSION }),
    '.claude-plugin/marketplace.json': asIs,
    'skills/memory/SKILL.md': asIs,
    [SCRIPT]: (text) => text.replace(/^data=.*/m, () => `data=${forSh(paths.data)}`),
    'hooks/hooks.json': process.platform === 'win32' ? throughShell : asIs,
    '.mcp.json': (text) =>
      withValues(text, {
        url: `http://127.0.0.1:${port}/mcp`,
        headersHelper: `${[shell(), hookScript(paths)].map(forSystemShell).join(' ')} headers`,
      }),
  };
  for (const [name, fillIn] of Object.entries(files)) {
    const target = join(pluginFolder(paths), name);
    const text = fillIn(readFileSync(join(PLUGIN_SOURCE, name), 'utf8'));
    if (text === readTextIfAny(target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeWhole(target, text, name === SCRIPT ? 0o700 : undefined);
  }
  // A data folder from a backup may have lost its modes.
  chmodSync(hookScript(paths), 0o700);
}

/** Windows cannot run a script by itself. */
function throughShell(hooks: string): string {
  const command = shell();
  const wrapped = (_: string, hook: unknown): unknown =>
    isRecord(hook) && Array.isArray(hook.args) ? { ...hook, command, args: [hook.command, ...hook.args] } : hook;
  return JSON.stringify(JSON.parse(hooks, wrapped), null, 2);
}

/** Git for Windows puts its cmd folder on PATH, and has the shell beside that. */
function shell(): string {
  if (process.platform !== 'win32') return '/bin/sh';
  const git = which.sync('git', { nothrow: true });
  return which.sync('sh', { nothrow: true }) ?? (git ? join(git, '../../bin/sh.exe') : 'sh');
}

function forSh(path: string): string {
  return shellQuote(process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
}

function forSystemShell(path: string): string {
  return process.platform === 'win32' ? `"${path}"` : forSh(path);
}

function withValues(json: string, values: Record<string, string>): string {
  return JSON.stringify(JSON.parse(json), (key, value: unknown) => values[key] ?? value, 2);
}
