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
import { followRenames, type Git } from './renames.ts';

/** How many working trees are followed: those that were last worked in. */
const FOLLOWED = 16;

/** Lets a rebase finish, and keeps git's start-up away from the hook that asked for it. */
const SETTLE = SECOND / 4;
const DEADLINE = 20 * SECOND;

/** What a checkout, a merge, a pull, a rebase or a rename writes in the git folder. */
const MOVES_HEAD = new Set(['HEAD', 'ORIG_HEAD', 'packed-refs', 'index']);

interface Followed {
  watcher?: FSWatcher;
  cancel?: () => void;
  /** The state of git's folders when it was last asked. */
  stamp?: string;
  /** The commits whose renames have been followed. */
  read: Set<string>;
}

interface Branches {
  /** Has git asked about this working tree soon, and except on Windows again whenever its HEAD moves. */
  follow(place: Workplace): void;
  close(): void;
}

export function followBranches(core: Core, platform = process.platform): Branches {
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
      ...[gitDir, commonDir, join(commonDir, 'refs/heads'), join(commonDir, 'reftable')].map(
        (path) => statIfAny(path)?.mtimeMs,
      ),
    ].join();
    if (stamp === tree.stamp || isKeptOut(core, { capturedAt: core.clock.now() })) return;
    tree.stamp = stamp;
    // On Windows a watch keeps the project's folder from being renamed, and spins once that is deleted.
    if (!tree.watcher && platform !== 'win32') {
      tree.watcher = watch(gitDir, { persistent: false }, (_event, name) => {
        if (MOVES_HEAD.has(name ?? '')) follow(place);
      }).on('error', failed);
    }
    const git = gitIn(core, place.root, closing.signal);
    await storeBranches(core, place, git);
    await followRenames(core, place, { git, read: tree.read, signal: closing.signal });
  }

  function follow({ projectId, root }: Workplace): void {
    const checkout = findCheckout(root);
    if (!checkout) return drop(root);
    const tree = followed.get(root) ?? { read: new Set<string>() };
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

/** It throws once `signal` is aborted, so nothing is written after the worker has closed. */
function gitIn(core: Core, root: string, signal: AbortSignal): Git {
  const env = Object.fromEntries(Object.entries(core.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name)));
  const options = { env, signal, timeout: DEADLINE, windowsHide: true, maxBuffer: 32e6 };
  return async (...args) => {
    const { stdout } = await promisify(execFile)('git', ['-C', root, '-c', 'core.fsmonitor=false', ...args], options);
    signal.throwIfAborted();
    return stdout;
  };
}

async function storeBranches(core: Core, { projectId, root }: Workplace, git: Git): Promise<void> {
  const { db } = core;
  // It is compared with file times, so it is the system's time and not the worker's clock.
  const checkedAt = Date.now();
  const list = async (filter: string): Promise<string[]> =>
    (await git('for-each-ref', filter, '--format=%(refname:lstrip=2)', 'refs/heads'))
      .split('\n')
      .filter(Boolean)
      .map((name) => redactSecrets(name));
  const [unmerged, merged] = [await list('--no-merged=HEAD'), await list('--merged=HEAD')];
  db.transaction(() => {
    saveBranches(db, { projectId, root }, { merged, unmerged, checkedAt });
    const checkout = findCheckout(root);
    if (checkout && isTrunk(checkout, branchOf(checkout))) retireReplacedOnBranches(core, projectId, unmerged);
  });
}
