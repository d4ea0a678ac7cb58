import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { decode, hasCode, readBytes, statIfAny } from '../core/files.ts';
import { keyOf } from '../text/text.ts';
import { upwards } from './paths.ts';
import { refInTable } from './reftable.ts';

/** Read from git's own files, since a git process is too slow for a hook. What cannot be read is unknown. */
export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** Holds this working tree's HEAD. */
  gitDir: string;
  /** Holds what all working trees share: refs and config. */
  commonDir: string;
}

const REFUSED = ['EACCES', 'EPERM'];

/** What HEAD names in a reftable repository, so that an old git fails. */
const SEE_REFTABLE = 'refs/heads/.invalid';

export function findCheckout(folder: string): Checkout | undefined {
  if (!isAbsolute(folder)) return undefined;
  for (const root of upwards(folder)) {
    const checkout = checkoutAt(root);
    if (checkout) return checkout;
  }
  return undefined;
}

/** Undefined unless this very folder is the top of a working tree. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = join(root, '.git');
  const found = statIfAny(dotGit);
  if (!found) return undefined;
  const link = found.isFile() && /^gitdir:(.+)/.exec(textOf(dotGit))?.[1];
  if (!link) return found.isDirectory() || isRefused(dotGit) ? { root, gitDir: dotGit, commonDir: dotGit } : undefined;
  const gitDir = resolve(root, link.trim());
  return { root, gitDir, commonDir: resolve(gitDir, textOf(join(gitDir, 'commondir')).trim() || '.') };
}

/** The folder that stands for the repository, whichever of its working trees this is. */
export function repositoryOf({ root, gitDir, commonDir }: Checkout): string {
  if (gitDir === commonDir) return root;
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

/** Whether the system keeps Cairn from reading it, as macOS does in ~/Documents until the user agrees. */
export function isUnreadable({ gitDir }: Checkout): boolean {
  return isRefused(statIfAny(gitDir)?.isFile() ? gitDir : join(gitDir, 'HEAD'));
}

/** Null on a detached HEAD. */
export function branchOf({ gitDir }: Checkout): string | null {
  return /^refs\/heads\/(.+)/.exec(targetOf(gitDir, 'HEAD'))?.[1] ?? null;
}

/** `main`, `master`, and the branch that origin's HEAD names. */
export function trunksOf(checkout: Checkout | undefined): string[] {
  const named = checkout && targetOf(checkout.commonDir, 'refs/remotes/origin/HEAD');
  return ['main', 'master', ...(named ? [named.replace('refs/remotes/origin/', '')] : [])];
}

export function isTrunk(checkout: Checkout | undefined, branch: string | null): boolean {
  return trunksOf(checkout).includes(branch ?? '');
}

/** Whether the repository has this branch, or its reflog tells of having merged or left it. */
export function knowsBranch({ commonDir }: Checkout, branch: string): boolean {
  const packed = textOf(join(commonDir, 'packed-refs'));
  const exists = (ref: string): boolean =>
    Boolean(statIfAny(join(commonDir, ref))?.isFile() || packed.includes(` ${ref}\n`) || inReftable(commonDir, ref));
  if (exists(`refs/heads/${branch}`) || exists(`refs/remotes/origin/${branch}`)) return true;
  const log = textOf(join(commonDir, 'logs/HEAD'));
  return log.includes(`\tmerge ${branch}:`) || log.includes(`\tcheckout: moving from ${branch} to `);
}

/** Origin's address, else the first remote's. Many repositories may share an upstream or a template. */
export function remoteUrl({ commonDir }: Checkout): string | undefined {
  const remotes = [...textOf(join(commonDir, 'config')).matchAll(/^\[remote "(.*)"\][^[]*?^[ \t]*url[ \t]*=(.+)/gim)];
  const [, , url] =
    remotes.find(([, name]) => name === 'origin') ??
    remotes.find(([, name = '']) => !/upstream|template/.test(name)) ??
    [];
  return url
    ?.trim()
    .replace(/^"(.*)"$/, '$1')
    .replaceAll('\\\\', '\\');
}

/** A hash of the reflog's first entry, which a move or a copy keeps and no other repository has. Git drops it in time. */
export function firstReflogEntry({ commonDir }: Checkout): string | null {
  const [entry] = decode(bytesOf(join(commonDir, 'logs/HEAD'), 1024)).split('\n');
  return entry ? keyOf(entry) : null;
}

/** The ref that a symbolic ref names. Empty if it names none. */
function targetOf(folder: string, ref: string): string {
  const target = /^ref: (.+)/.exec(textOf(join(folder, ref)))?.[1]?.trim();
  const stored = target && target !== SEE_REFTABLE ? target : inReftable(folder, ref);
  return typeof stored === 'string' ? stored : '';
}

function inReftable(folder: string, ref: string): string | boolean {
  const newestFirst = textOf(join(folder, 'reftable/tables.list')).split('\n').filter(Boolean).reverse();
  for (const table of newestFirst) {
    const value = refInTable(bytesOf(join(folder, 'reftable', table)), ref);
    if (value !== undefined) return value;
  }
  return false;
}

export function textOf(path: string): string {
  return decode(bytesOf(path));
}

function bytesOf(path: string, most?: number): Buffer {
  try {
    if (statIfAny(path)?.isFile()) return most ? readBytes(path, 0, most) : readFileSync(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', ...REFUSED)) throw error;
  }
  return Buffer.alloc(0);
}

function isRefused(path: string): boolean {
  try {
    readBytes(path, 0, 1);
    return false;
  } catch (error) {
    return hasCode(error, ...REFUSED);
  }
}
