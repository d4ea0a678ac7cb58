import { join } from 'node:path';
import { SECOND } from '../core/clock.ts';
import { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { inSlices } from '../core/slices.ts';
import { followRename, type Rename } from '../memory/renames.ts';
import type { Workplace } from '../projects/branches.ts';
import { redactSecrets } from '../text/redact.ts';

/** Runs git in a working tree, and gives what it prints. */
export type Git = (...args: string[]) => Promise<string>;

/** How many commits back renames are looked for. */
const COMMITS = 300;
const ONLY_RENAMES = ['--find-renames', '--diff-filter=R', '--name-status', '--no-ext-diff', '-z'];

/** Lets memories follow the renames in the index, and in the latest commits that are not yet `read`. */
export async function followRenames(
  core: Core,
  { projectId, root }: Workplace,
  { git, read, signal }: { git: Git; read: Set<string>; signal: AbortSignal },
): Promise<void> {
  const latest = await git('rev-list', `--max-count=${COMMITS}`, '--reverse', '--ignore-missing', 'HEAD');
  const unread = latest.split('\n').filter((commit) => commit && !read.has(commit));
  const log =
    unread.length > 0
      ? await git(
          'log',
          '--no-walk=unsorted',
          '--no-show-signature',
          ...ONLY_RENAMES,
          '--format=%x01%ct%x00',
          ...unread,
        )
      : '';
  const staged = await git('diff', '--cached', ...ONLY_RENAMES);
  const renames = [
    ...log.split('\x01').flatMap((entry) => renamesIn(entry, (parseInt(entry) + 1) * SECOND)),
    ...renamesIn(staged, core.clock.now()),
  ].values();
  const step = (): boolean => {
    const { value: rename } = renames.next();
    if (rename && !statIfAny(join(root, rename.from))) followRename(core, projectId, rename);
    return rename !== undefined;
  };
  if (log || staged) await inSlices(core.db, step, signal);
  for (const commit of unread) read.add(commit);
}

function renamesIn(nameStatus: string, at: number): Rename[] {
  return Array.from(nameStatus.matchAll(/R\d{3}\0([^\0]+)\0([^\0]+)\0/g), ([, from = '', to = '']) => ({
    from,
    to: redactSecrets(to),
    at,
  }));
}
