import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { readTextIfAny, writeWhole } from '../core/files.ts';
import { PLUGIN_SOURCE, VERSION } from '../core/install.ts';
import type { Paths } from '../core/paths.ts';
import { shellQuote } from '../core/shell.ts';

const SCRIPT = 'hooks/hook.sh';

/** Claude Code reads the plugin in place, so it stands in the data folder, which stays when the app moves. */
export const pluginFolder = ({ data }: Paths): string => join(data, 'claude-plugin');

export function hookCommand(paths: Paths): { command: string; args: string[] } {
  return { command: shell(), args: [join(pluginFolder(paths), SCRIPT)] };
}

/** Copies the plugin there, filled in with what only this machine knows. Files that are the same are not touched. */
export function writePlugin(paths: Paths, port: number): void {
  const { command, args } = hookCommand(paths);
  const asIs = (text: string): string => text;
  const files: Record<string, (text: string) => string> = {
    '.claude-plugin/plugin.json': (text) => withValues(text, { version: VERSION }),
    '.claude-plugin/marketplace.json': asIs,
    'skills/memory/SKILL.md': asIs,
    [SCRIPT]: (text) => text.replace(/^data=.*/m, () => `data=${forSh(paths.data)}`),
    'hooks/hooks.json': (text) => text.replaceAll('"/bin/sh"', () => JSON.stringify(command)),
    '.mcp.json': (text) =>
      withValues(text, {
        url: `http://127.0.0.1:${port}/mcp`,
        headersHelper: `${[command, ...args].map(forSystemShell).join(' ')} headers`,
      }),
  };
  for (const [name, fillIn] of Object.entries(files)) {
    const target = join(pluginFolder(paths), name);
    const text = fillIn(readFileSync(join(PLUGIN_SOURCE, name), 'utf8'));
    if (text === readTextIfAny(target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeWhole(target, text);
  }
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
