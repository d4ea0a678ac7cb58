import { app } from 'electron';
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HostInfo } from '../worker/contract/host.ts';
import { Refusal } from '../worker/contract/rpc.ts';
import { readTextIfAny, writeWhole } from '../worker/core/files.ts';
import type { Paths } from '../worker/core/paths.ts';
import { shellQuote } from '../worker/text/shell.ts';
import { packagedLauncher } from './launcher.ts';

const MARK = 'Written by the Cairn app, which keeps it pointing at itself.';

/** Folders that a user can write to, and that are on the PATH: ~/.local/bin is where Claude Code installs itself. */
function commandPath({ userHome }: Paths): string {
  return process.platform === 'win32'
    ? join(userHome, 'AppData/Local/Microsoft/WindowsApps/cairn.cmd')
    : join(userHome, '.local/bin/cairn');
}

function script(): string {
  const launcher = packagedLauncher();
  if (process.platform !== 'win32') return `#!/bin/sh\n# ${MARK}\nexec ${shellQuote(launcher)} "$@"\n`;
  // cmd reads a script in the console's code page, so an accent in the user's name has to come from a variable.
  const profile = process.env.USERPROFILE;
  const portable =
    profile && launcher.startsWith(`${profile}\\`) ? `%USERPROFILE%${launcher.slice(profile.length)}` : launcher;
  return `@rem ${MARK}\r\n@"${portable}" %*\r\n`;
}

function isOurs(path: string): boolean {
  return readTextIfAny(path)?.includes(MARK) ?? false;
}

export function commandState(paths: Paths): HostInfo['command'] {
  if (!app.isPackaged) return 'unavailable';
  return isOurs(commandPath(paths)) ? 'installed' : 'available';
}

/** Puts `cairn` on the PATH, and returns where. */
export function installCommand(paths: Paths): string {
  const path = commandPath(paths);
  if (!app.isPackaged) throw new Refusal('This Cairn was installed by npm, which provides the `cairn` command.');
  if (existsSync(path) && !isOurs(path)) throw new Refusal(`${path} is another program. Remove it, then try again.`);
  mkdirSync(dirname(path), { recursive: true });
  writeWhole(path, script());
  chmodSync(path, 0o755);
  return path;
}

/** At each start, since the app may have been moved. */
export function refreshCommand(paths: Paths): void {
  if (commandState(paths) === 'installed' && readTextIfAny(commandPath(paths)) !== script()) installCommand(paths);
}
