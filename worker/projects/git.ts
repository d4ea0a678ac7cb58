import { realpathSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { hasCode, readTextIfAny } from '../core/files.ts';

/** Read from git's own files, since a git process is too slow for a hook. */
export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** Holds this working tree's HEAD. */
  gitDir: string;
  /** Holds what all working trees share: refs and config. */
  commonDir: string;
}

/** A folder from someone else's transcript may be anything, so one that cannot be reached counts as absent. */
export function statIfAny(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE'))
      return undefined;
    throw error;
  }
}

export function realPath(path: string): string {
  return isAbsolute(path) && statIfAny(path) ? realpathSync.native(path) : path;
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
