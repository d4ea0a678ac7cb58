import { execFile } from 'node:child_process';
import { watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { retireReplacedOnBranches } from '../memory/standing.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { saveBranches, type Workplace } from '../projects/branches.ts';
import { branchOf, findCheckout, isTrunk, type Checkout } from '../projects/git.ts';
import { redactSecrets } from '../text/redact.ts';

/** How many working trees are followed: those that were last worked in. */
const FOLLOWED = 16;

/** Lets a rebase finish, and keeps git's start-up away from the hook that asked for it. */
const SETTLE = SECOND / 4;
const DEADLINE = 20 * SECOND;

/** What a checkout, a merge, a pull or a rebase writes in the git folder. */
const MOVES_HEAD = new Set(['HEAD', 'ORIG_HEAD', 'packed-refs']);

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
    if (stamp === tree.stamp || isKeptOut(core, { capturedAt: core.clock.now() })) return;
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
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((name) => redactSecrets(name));
  };
  const [unmerged, merged] = [await list('--no-merged=HEAD'), await list('--merged=HEAD')];
  signal.throwIfAborted();
  db.transaction(() => {
    saveBranches(db, { projectId, root }, { merged, unmerged, checkedAt });
    const checkout = findCheckout(root);
    if (checkout && isTrunk(checkout, branchOf(checkout))) retireReplacedOnBranches(core, projectId, unmerged);
  });
}
