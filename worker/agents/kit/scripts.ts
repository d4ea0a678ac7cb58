// The two scripts that agents run. They stand in the data folder, which stays when the app is moved or upgraded.
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { ownAppImage } from '../../core/app-image.ts';
import { readTextIfAny, writeWhole } from '../../core/files.ts';
import { PACKAGE_ROOT, PLUGIN_SOURCE } from '../../core/install.ts';
import type { Env, Paths } from '../../core/paths.ts';
import { pathOf } from '../../observer/claude/environment.ts';
import { shellQuote } from '../../text/shell.ts';
import type { Profile } from './profiles.ts';

/** How long an agent waits for a hook. The script gives up sooner. */
export const HOOK_SECONDS = 5;

/** Tells Cairn's entries from the user's own in a settings file, whichever data folder wrote them. */
export const OWN_SCRIPT = /cairn-(?:hook|mcp)\.sh/;

export const scriptsFolder = ({ data }: Paths): string => join(data, 'agents');
const hookScript = (paths: Paths): string => join(scriptsFolder(paths), 'cairn-hook.sh');
const mcpScript = (paths: Paths): string => join(scriptsFolder(paths), 'cairn-mcp.sh');

/** In a worker thread on Windows the variable is `Path`, and `which` would look only at `PATH`. */
function onPath(env: Env, program: string): string | null {
  return which.sync(program, { path: pathOf(env).join(delimiter), pathExt: env.PATHEXT, nothrow: true });
}

/** Git for Windows puts its cmd folder on the PATH, and has the shell beside that. */
export function shell(env: Env = process.env, platform = process.platform): string {
  if (platform !== 'win32') return '/bin/sh';
  const git = onPath(env, 'git');
  return onPath(env, 'sh') ?? (git ? join(git, '../../bin/sh.exe') : 'sh');
}

/** What the hook script needs and this machine lacks, and how to get it. */
export function missingTool(env: Env, platform = process.platform): { reason: string; fix: string } | undefined {
  const fix = (tool: string): string => (platform === 'win32' ? 'Install Git for Windows.' : `Install ${tool}.`);
  const sh = shell(env, platform);
  if (!onPath(env, sh))
    return { reason: `The hook script needs ${sh}, which was not found.`, fix: fix('a POSIX shell') };
  if (!onPath(env, 'curl'))
    return { reason: 'The hook script needs curl, which is not on the PATH.', fix: fix('curl') };
  return undefined;
}

export function forSh(path: string): string {
  return shellQuote(process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
}

export function hookWords(paths: Paths): [program: string, script: string] {
  return [shell(), hookScript(paths)];
}

/** A command line that ends well even if the script is gone: some agents block a prompt whose hook fails. */
export function hookLine(paths: Paths, ...args: string[]): string {
  return harmlessLine([...hookWords(paths), ...args], process.platform);
}

export function harmlessLine(words: string[], platform: NodeJS.Platform): string {
  return platform === 'win32'
    ? `& ${words.map((word) => shellQuote(word, 'powershell')).join(' ')} 2>$null; exit 0`
    : `${words.map((word) => shellQuote(word)).join(' ')} 2>/dev/null || true`;
}

export function mcpServer(paths: Paths, ...args: string[]): { command: string; args: string[] } {
  return { command: shell(), args: [mcpScript(paths), ...args] };
}

export function hookScriptText({ data }: Paths): string {
  return readFileSync(join(PLUGIN_SOURCE, 'hooks/hook.sh'), 'utf8').replace(/^data=.*/m, () => `data=${forSh(data)}`);
}

export function writeScripts({ env, paths }: Profile): void {
  const appImage = ownAppImage(env, process.execPath);
  const cairn = appImage ? [appImage] : [process.execPath, join(PACKAGE_ROOT, 'dist/cairn.js')];
  const mcp = [
    '#!/bin/sh',
    '# Cairn keeps this pointing at itself.',
    `export CAIRN_HOME=${forSh(paths.data)} ELECTRON_RUN_AS_NODE=1`,
    `exec ${cairn.map(forSh).join(' ')} mcp "$@"\n`,
  ];
  writeIfChanged(hookScript(paths), hookScriptText(paths), 0o700);
  writeIfChanged(mcpScript(paths), mcp.join('\n'), 0o700);
}

export function writeIfChanged(path: string, text: string, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true });
  if (text !== readTextIfAny(path)) writeWhole(path, text, mode);
  // A data folder from a backup may have lost its modes.
  chmodSync(path, mode);
}
