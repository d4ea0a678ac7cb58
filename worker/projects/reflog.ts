import { join } from 'node:path';
import type { Commit } from '../contract/recap.ts';
import { SECOND } from '../core/clock.ts';
import { branchOf, type Checkout, textOf } from './git.ts';

const ENTRY = /^([\da-f]{40,64}) ([\da-f]{40,64}) [^\t\n]*> (\d+) [+-]\d{4}\t(.*)/gm;
const CHECKOUT = /^checkout: moving from (\S+) to (\S+)/;
const COMMIT = /^(?:commit(?: \((initial|amend)\))?|revert|cherry-pick): (.*)/;

export interface LoggedCommit extends Commit {
  branch: string | null;
  parent: string;
  /** It was amended, or reset away. */
  undone: boolean;
}

/**
 * The commits that were made in a working tree, by hand or by an agent, oldest first. The log of its HEAD knows their
 * branch even once that is merged and deleted, and has nobody else's commits.
 */
export function commitsMadeIn(checkout: Checkout): LoggedCommit[] {
  const log = textOf(join(checkout.gitDir, 'logs/HEAD'));
  const commits = new Map<string, LoggedCommit>();
  let branch = /\tcheckout: moving from (\S+)/.exec(log)?.[1] ?? branchOf(checkout);
  /** Marks the branch's commits from `tip` back to `base`. */
  const mark = (tip: string, base: string, undone: boolean): void => {
    for (let commit = commits.get(tip); commit?.branch === branch && commit.hash !== base;) {
      commit.undone = undone;
      commit = commits.get(commit.parent);
    }
  };
  for (const [, before = '', after = '', seconds, message = ''] of log.matchAll(ENTRY)) {
    const [, kind, subject] = COMMIT.exec(message) ?? [];
    branch = CHECKOUT.exec(message)?.[2] ?? branch;
    if (message.startsWith('reset: ') && before !== after) {
      mark(before, after, true);
      mark(after, '', false);
    }
    if (subject === undefined || commits.has(after)) continue;
    const amended = kind === 'amend' ? commits.get(before) : undefined;
    if (amended) amended.undone = true;
    const parent = amended?.parent ?? before;
    commits.set(after, { branch, hash: after, parent, subject, at: Number(seconds) * SECOND, undone: false });
  }
  return [...commits.values()];
}
