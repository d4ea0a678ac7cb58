import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Env = Record<string, string | undefined>;

export interface Paths {
  userHome: string;
  data: string;
  settings: string;
  endpoint: string;
  database: string;
  lock: string;
  backups: string;
  logs: string;
}

export function pathsFor(env: Env): Paths {
  const userHome = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const data = resolve(env.CAIRN_HOME || join(userHome, '.cairn'));
  return {
    userHome,
    data,
    settings: join(data, 'settings.json'),
    endpoint: join(data, 'endpoint.json'),
    database: join(data, 'cairn.db'),
    lock: join(data, 'worker.lock'),
    backups: join(data, 'backups'),
    logs: join(data, 'logs'),
  };
}

/** A path as a person writes it in a setting, where `~` is their home. */
export function expandHome(path: string, { userHome }: Paths): string {
  return path.replace(/^~(?=$|[\\/])/, () => userHome);
}
