import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { readTextIfAny, statIfAny } from '../core/files.ts';

/** Read from git's own files, since a git process is too slow for a hook. */
export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** Holds this working tree's HEAD. */
  gitDir: string;
  /** Holds what all working trees share: refs and config. */
  commonDir: string;
}

export function findCheckout(folder: string): Checkout | undefined {
  if (!isAbsolute(folder)) return undefined;
  for (let root = folder; ; root = dirname(root)) {
    const dotGit = join(root, '.git');
    const found = statIfAny(dotGit);
    if (found?.isDirectory()) return { root, gitDir: dotGit, commonDir: dotGit };
    const link = found?.isFile() && /^gitdir:(.+)/.exec(readTextIfAny(dotGit) ?? '')?.[1];
    if (link) {
      const gitDir = resolve(root, link.trim());
      return { root, gitDir, commonDir: resolve(gitDir, readTextIfAny(join(gitDir, 'commondir'))?.trim() ?? '.') };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** The folder that stands for the repository, whichever of its working trees this is. */
export function repositoryOf({ root, gitDir, commonDir }: Checkout): string {
  if (gitDir === commonDir) return root;
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

/** Null on a detached HEAD. */
export function branchOf({ gitDir }: Checkout): string | null {
  return /^ref: refs\/heads\/(.+)/.exec(readTextIfAny(join(gitDir, 'HEAD')) ?? '')?.[1]?.trim() ?? null;
}

/** `main`, `master`, or the branch that origin's HEAD names. */
export function isTrunk({ commonDir }: Checkout, branch: string | null): boolean {
  if (branch === 'main' || branch === 'master') return true;
  return readTextIfAny(join(commonDir, 'refs/remotes/origin/HEAD'))?.trim() === `ref: refs/remotes/origin/${branch}`;
}

/** `host/owner/repository` of origin, the same for its https and ssh addresses, and without credentials. */
export function remoteOf({ commonDir }: Checkout): string | null {
  const config = readTextIfAny(join(commonDir, 'config')) ?? '';
  const url = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m.exec(config)?.[1];
  if (!url) return null;
  return url
    .replace(/^([a-z+]+:\/\/)?([^/]*@)?/i, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/(\.git)?\/?$/, '')
    .toLowerCase();
}
