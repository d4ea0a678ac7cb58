import { join } from 'node:path';
import { statIfAny } from '../core/files.ts';
import type { Db } from '../db/db.ts';
import { branchOf, findCheckout, isTrunk } from './git.ts';

/** A project, and the working tree that its files are compared with. */
export interface Workplace {
  projectId: number;
  root: string;
}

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

/** Replaces what is known of a working tree's branches by git's answer at `checkedAt`. */
export function saveBranches(
  db: Db,
  { projectId, root }: Workplace,
  { merged, unmerged, checkedAt }: { merged: string[]; unmerged: string[]; checkedAt: number },
): void {
  db.sql('DELETE FROM branches WHERE project_id = ? AND root = ?').run(projectId, root);
  const insert = db.sql('INSERT OR REPLACE INTO branches SELECT id, ?, ?, ?, ? FROM projects WHERE id = ?');
  for (const [isMerged, names] of [unmerged, merged].entries())
    for (const name of names) insert.run(root, name, isMerged, checkedAt, projectId);
}
