import { execFile } from 'node:child_process';

/** Whom git takes the user for. Undefined without git, or if it has no name. */
export function gitUserName(): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile('git', ['config', 'user.name'], { windowsHide: true }, (_, stdout) => resolve(stdout.trim() || undefined));
  });
}
