import { spawnSync } from 'node:child_process';
import { Refusal } from '../worker/contract/rpc.ts';
import { shellQuote } from '../worker/text/shell.ts';

/** Electron links against these even when it runs as Node. Ubuntu 24.04 and Debian 13 renamed two of them. */
export const ELECTRON_LIBRARIES = ['libgtk-3-0t64 | libgtk-3-0', 'libnss3', 'libasound2t64 | libasound2', 'libgbm1'];

/** Installs system packages where that takes no password. Anywhere else it throws, with the command to run. */
export function supplyDebianPackages(packages: string[], why: string): void {
  const apt = (...args: string[]): boolean =>
    spawnSync('apt-get', args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
      .status === 0;

  if (process.getuid?.() === 0) {
    console.error(`${why} Installing ${packages.join(', ')}…`);
    if (apt('update', '-qq') && apt('satisfy', '-qq', '-y', '--no-install-recommends', ...packages)) return;
  }
  throw new Refusal(
    `${why} On Debian or Ubuntu, run this and try again:\n\n  sudo apt-get update && sudo apt-get satisfy -y ${shellQuote(packages.join(', '))}\n`,
  );
}
