import { userInfo } from 'node:os';
import { join, resolve, sep } from 'node:path';
import which from 'which';
import { MINUTE, SECOND } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import { hasCode } from '../../core/files.ts';
import { expandHome } from '../../core/paths.ts';
import { commandEnv, emptyFolder, pathOf } from './environment.ts';
import { runToEnd } from './process-group.ts';

const HOME_FOLDERS = [
  '.local/bin',
  '.claude/local',
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  'AppData/Roaming/npm',
  'AppData/Local/Microsoft/WinGet/Links',
];
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin'];

const SHELL_DEADLINE = 5 * SECOND;
const SHELL_PATH_LIFE = 10 * MINUTE;
const shellPaths = new WeakMap<Core, { until: number; folders: Promise<string[]> }>();

/**
 * The path of a program, or null. An app that was started from a desktop icon has a bare PATH, so after that come
 * the installers' folders and then the PATH of the user's login shell.
 */
export async function findProgram(core: Core, program: string): Promise<string | null> {
  const { env, paths } = core;
  const options = { pathExt: env.PATHEXT, nothrow: true } as const;
  if (/[\\/]/.test(program)) return which(resolve(paths.data, expandHome(program, paths)), options);

  // Folder by folder: given a bare name, `which` would try the working directory first on Windows.
  const search = async (folders: string[]): Promise<string | null> =>
    (await Promise.all(folders.map((folder) => which(join(folder, program), options)))).find(Boolean) ?? null;
  // Whoever runs Cairn under a HOME of its own is keeping it apart from the machine, so guesses stay inside that.
  const guess = (folders: string[]): Promise<string | null> =>
    search(isAccountHome(paths.userHome) ? folders : folders.filter((path) => path.startsWith(paths.userHome + sep)));
  return (
    (await search(pathOf(env))) ??
    (await guess([...HOME_FOLDERS.map((folder) => join(paths.userHome, folder)), ...SYSTEM_FOLDERS])) ??
    (await guess(await cachedShellPath(core)))
  );
}

function isAccountHome(folder: string): boolean {
  try {
    return resolve(userInfo().homedir) === resolve(folder);
  } catch (error) {
    // A container may run as a user who has no account.
    if (hasCode(error, 'ERR_SYSTEM_ERROR')) return false;
    throw error;
  }
}

function cachedShellPath(core: Core): Promise<string[]> {
  const now = core.clock.now();
  let cached = shellPaths.get(core);
  if (!cached || cached.until <= now)
    shellPaths.set(core, (cached = { until: now + SHELL_PATH_LIFE, folders: shellPath(core) }));
  return cached.folders;
}

/** Interactive as well as login, since version managers set themselves up in .bashrc or .zshrc. */
async function shellPath(core: Core): Promise<string[]> {
  const command = core.env.SHELL;
  if (!command || process.platform === 'win32') return [];
  // `env` prints PATH the same way under every shell, and `echo` ends any greeting's last line.
  const args = ['-i', '-l', '-c', 'echo; /usr/bin/env'];
  const ran = await runToEnd({ command, args, cwd: emptyFolder(core), env: commandEnv(core, command) }, SHELL_DEADLINE);
  if (!ran.ok) core.log.warn('the login shell did not tell its PATH');
  return ran.ok ? pathOf({ PATH: /^PATH=(.*)$/m.exec(ran.value)?.[1] }) : [];
}
