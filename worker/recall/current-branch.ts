import { cutFrom } from '../projects/branch-origin.ts';
import { branchOf, findCheckout, trunksOf } from '../projects/git.ts';
import { redactSecrets } from '../text/redact.ts';

export interface CurrentBranch {
  branch: string | null;
  /** Other work than one task's is done on it. */
  shared: boolean;
  /** The branch that it was cut from, unless that is a trunk. */
  parent?: string;
  trunks: string[];
}

export function branchIn(root: string): CurrentBranch {
  const checkout = findCheckout(root);
  const name = checkout && branchOf(checkout);
  const branch = name ? redactSecrets(name) : null;
  const trunks = trunksOf(checkout);
  if (!checkout || !branch || trunks.includes(branch)) return { branch, shared: true, trunks };
  const parent = cutFrom(checkout, branch);
  return { branch, shared: false, parent: parent && !trunks.includes(parent) ? parent : undefined, trunks };
}
