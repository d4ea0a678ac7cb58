import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Env = Record<string, string | undefined>;

export interface Paths {
  userHome: string;
  /** The data folder. */
  home: string;
  settings: string;
  endpoint: string;
  database: string;
  lock: string;
  backups: string;
  logs: string;
  claudeConfig: string;
  codexHome: string;
}

export function pathsFor(env: Env): Paths {
  const userHome = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const home = resolve(env.CAIRN_HOME || join(userHome, '.cairn'));
  return {
    userHome,
    home,
    settings: join(home, 'settings.json'),
    endpoint: join(home, 'endpoint.json'),
    database: join(home, 'cairn.db'),
    lock: join(home, 'worker.lock'),
    backups: join(home, 'backups'),
    logs: join(home, 'logs'),
    claudeConfig: resolve(env.CLAUDE_CONFIG_DIR || join(userHome, '.claude')),
    codexHome: resolve(env.CODEX_HOME || join(userHome, '.codex')),
  };
}

/** A path as a person writes it in a setting, where `~` is their home. */
export function expandHome(path: string, { userHome }: Paths): string {
  return path.replace(/^~(?=$|[\\/])/, () => userHome);
}
