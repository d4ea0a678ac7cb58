import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

export interface Repository {
  root: string;
  git: (...args: string[]) => void;
}

/** Runs git in a folder under HOME. */
export function gitIn({ home, env }: Sandbox, path: string): Repository {
  const root = join(home, path);
  const user = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  return { root, git: (...args) => void execFileSync('git', [...user, ...args], { cwd: root, env, stdio: 'pipe' }) };
}

/** A new repository under HOME, with one commit and an empty `src` folder. */
export function repository(sandbox: Sandbox, path: string, remote?: string): Repository {
  const made = gitIn(sandbox, path);
  mkdirSync(join(made.root, 'src'), { recursive: true });
  made.git('init', '-b', 'main');
  made.git('commit', '--allow-empty', '-m', `Start ${path} at ${performance.now()}`);
  if (remote) made.git('remote', 'add', 'origin', remote);
  return made;
}
