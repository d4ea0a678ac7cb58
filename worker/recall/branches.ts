import { execFile } from 'node:child_process';
import { watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { wasCapturePaused } from '../ingest/capture-pause.ts';
import { retireReplacedOnBranches } from '../memory/store.ts';
import { branchOf, findCheckout, isTrunk, type Checkout } from '../projects/git.ts';
import type { Workplace } from './reader.ts';

/** How many working trees are followed: those that were last worked in. */
const FOLLOWED = 16;

/** Lets a rebase finish, and keeps git's start-up away from the hook that asked for it. */
const SETTLE = SECOND / 4;
const DEADLINE = 20 * SECOND;

/** What a checkout, a merge, a pull or a rebase writes in the git folder. */
const MOVES_HEAD = new Set(['HEAD', 'ORIG_HEAD', 'packed-refs']);

/**
 * Whether a branch has commits that this working tree lacks. It starts no process: a branch that has moved since
 * git was last asked counts as unmerged until it is asked again. The trunk and deleted branches never count.
 */
export function isUnmerged(db: Db, { projectId, root }: Workplace, branch: string): boolean {
  const checkout = findCheckout(root);
  if (!checkout || branch === branchOf(checkout) || isTrunk(checkout, branch)) return false;
  const known = db
    .sql<{ merged: number; checkedAt: number }>(
      'SELECT merged, checked_at AS checkedAt FROM branches WHERE project_id = ? AND root = ? AND name = ?',
    )
    .get(projectId, root, branch);
  const movedAt = statIfAny(join(checkout.commonDir, 'refs/heads', branch))?.mtimeMs ?? 0;
  return movedAt > (known?.checkedAt ?? 0) || known?.merged === 0;
}

interface Followed {
  watcher?: FSWatcher;
  cancel?: () => void;
  /** The state of git's folders when it was last asked. */
  stamp?: string;
}

interface Branches {
  /** Has git asked about this working tree soon, and again whenever its HEAD moves. */
  follow(place: Workplace): void;
  close(): void;
}

export function followBranches(core: Core): Branches {
  const followed = new Map<string, Followed>();
  const closing = new AbortController();
  const failed = (error: NodeJS.ErrnoException): void => {
    if (!closing.signal.aborted) core.log.warn('cannot follow branches', { code: error.code });
  };

  function askSoon(place: Workplace, checkout: Checkout, tree: Followed): void {
    tree.cancel ??= core.clock.after(SETTLE, () => {
      tree.cancel = undefined;
      ask(place, checkout, tree).catch(failed);
    });
  }

  async function ask(place: Workplace, { gitDir, commonDir }: Checkout, tree: Followed): Promise<void> {
    const stamp = [
      place.projectId,
      ...[gitDir, commonDir, join(commonDir, 'refs/heads')].map((path) => statIfAny(path)?.mtimeMs),
    ].join();
    if (stamp === tree.stamp || wasCapturePaused(core.db, core.clock.now())) return;
    tree.stamp = stamp;
    if (!tree.watcher) {
      tree.watcher = watch(gitDir, { persistent: false }, (_event, name) => {
        if (MOVES_HEAD.has(name ?? '')) follow(place);
      }).on('error', failed);
    }
    await storeBranches(core, place, closing.signal);
  }

  function follow({ projectId, root }: Workplace): void {
    const checkout = findCheckout(root);
    if (!checkout) return;
    const tree = followed.get(root) ?? {};
    followed.delete(root);
    followed.set(root, tree);
    for (const oldest of [...followed.keys()].slice(0, -FOLLOWED)) drop(oldest);
    askSoon({ projectId, root }, checkout, tree);
  }

  function drop(root: string): void {
    followed.get(root)?.cancel?.();
    followed.get(root)?.watcher?.close();
    followed.delete(root);
  }

  return {
    follow,
    close() {
      closing.abort();
      for (const root of followed.keys()) drop(root);
    },
  };
}

async function storeBranches(core: Core, { projectId, root }: Workplace, signal: AbortSignal): Promise<void> {
  const { db } = core;
  // It is compared with file times, so it is the system's time and not the worker's clock.
  const checkedAt = Date.now();
  const env = Object.fromEntries(Object.entries(core.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name)));
  const list = async (filter: string): Promise<string[]> => {
    const args = ['-C', root, 'for-each-ref', filter, '--format=%(refname:lstrip=2)', 'refs/heads'];
    const { stdout } = await promisify(execFile)('git', args, { env, signal, timeout: DEADLINE, windowsHide: true });
    return stdout.split('\n').filter(Boolean);
  };
  const lists = [await list('--no-merged=HEAD'), await list('--merged=HEAD')];
  signal.throwIfAborted();
  db.transaction(() => {
    db.sql('DELETE FROM branches WHERE project_id = ? AND root = ?').run(projectId, root);
    const insert = db.sql('INSERT OR REPLACE INTO branches SELECT id, ?, ?, ?, ? FROM projects WHERE id = ?');
    for (const [merged, names] of lists.entries())
      for (const name of names) insert.run(root, name, merged, checkedAt, projectId);
    const checkout = findCheckout(root);
    if (checkout && isTrunk(checkout, branchOf(checkout))) retireReplacedOnBranches(core, projectId, lists[0] ?? []);
  });
}
