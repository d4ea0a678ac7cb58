import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLUGIN_SOURCE, VERSION } from '../../core/install.ts';
import { isRecord } from '../../text/json.ts';
import type { Paths } from '../../core/paths.ts';
import { forSh, hookScriptText, shell, writeIfChanged } from '../kit/scripts.ts';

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

/** Copies the plugin there, filled in with what only this machine knows. Files that are the same are not touched. */
export function writePlugin(paths: Paths, port: number): void {
  const asIs = (text: string): string => text;
  const files: Record<string, (text: string) => string> = {
    '.claude-plugin/plugin.json': (text) => withValues(text, { version: VERSION }),
    '.claude-plugin/marketplace.json': asIs,
    'skills/memory/SKILL.md': asIs,
    'commands/remember.md': asIs,
    'commands/recap.md': asIs,
    'commands/why.md': asIs,
    [SCRIPT]: () => hookScriptText(paths),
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
    writeIfChanged(target, text, name === SCRIPT ? 0o700 : undefined);
  }
}

/** Windows cannot run a script by itself. */
function throughShell(hooks: string): string {
  const command = shell();
  const wrapped = (_: string, hook: unknown): unknown =>
    isRecord(hook) && Array.isArray(hook.args) ? { ...hook, command, args: [hook.command, ...hook.args] } : hook;
  return JSON.stringify(JSON.parse(hooks, wrapped), null, 2);
}

function forSystemShell(path: string): string {
  return process.platform === 'win32' ? `"${path}"` : forSh(path);
}

function withValues(json: string, values: Record<string, string>): string {
  return JSON.stringify(JSON.parse(json), (key, value: unknown) => values[key] ?? value, 2);
}
