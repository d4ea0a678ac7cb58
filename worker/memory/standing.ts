import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { shareFate } from './turn-fate.ts';

/** Keeps a memory as history only. What the user wrote, edited or pinned is left alone; then this answers false. */
export function retireMemory(core: Core, id: number, supersededBy: number | null, at = core.clock.now()): boolean {
  core.changed('memories');
  const { changes } = core.db
    .sql(
      "UPDATE memories SET retired_at = ?, superseded_by = ? WHERE id = ? AND retired_at IS NULL AND NOT pinned AND NOT edited AND author <> 'user'",
    )
    .run(at, supersededBy, id);
  if (changes > 0) shareFate(core, id);
  return changes > 0;
}

/** The user may retire any memory, and bring any back. */
export function setRetired(core: Core, id: number, retired: boolean): void {
  if (retired) change(core, id, 'pinned = 0, retired_at = coalesce(retired_at, ?)', core.clock.now());
  else change(core, id, 'retired_at = NULL, superseded_by = NULL');
}

/** Notes what will replace a memory, which stays current until the replacement's branch has reached the trunk. */
export function replaceOnBranch(core: Core, id: number, replacement: number): void {
  core.db.sql('UPDATE memories SET superseded_by = ? WHERE id = ? AND NOT pinned').run(replacement, id);
}

export function retireReplacedOnBranches(core: Core, projectId: number, stillUnmerged: string[]): void {
  const due = core.db
    .sql<{ id: number; replacement: number }>(
      `SELECT old.id, new.id AS replacement FROM memories old INDEXED BY memories_superseded
       CROSS JOIN memories new ON new.id = old.superseded_by
       WHERE old.superseded_by IS NOT NULL AND old.project_id = ? AND old.current AND new.deleted_at IS NULL
         AND new.branch NOT IN (SELECT value FROM json_each(?))`,
    )
    .all(projectId, JSON.stringify(stillUnmerged));
  for (const { id, replacement } of due) retireMemory(core, id, replacement);
}

/** Pinning a superseded memory says that it still holds. */
export function pinMemory(core: Core, id: number, pinned: boolean): void {
  change(core, id, pinned ? 'pinned = 1, retired_at = NULL, superseded_by = NULL' : 'pinned = 0');
}

export function deleteMemory(core: Core, id: number, deleted: boolean): void {
  change(core, id, 'deleted_at = ?', deleted ? core.clock.now() : null);
}

function change(core: Core, id: number, assignments: string, ...values: unknown[]): void {
  core.db.transaction(() => {
    if (!core.db.sql(`UPDATE memories SET ${assignments} WHERE id = ?`).run(...values, id).changes)
      throw new Refusal(`There is no memory ${id}.`);
    shareFate(core, id);
  });
  core.changed('memories');
}

/** A turn's memories are on the branch where its work ended up. */
export function moveToBranch(db: Db, turnId: number, branch: string | null): void {
  db.sql(
    `UPDATE memories SET branch = @branch WHERE branch <> @branch
     AND id IN (SELECT memory_id FROM jobs CROSS JOIN memory_sources ON job_id = jobs.id WHERE turn_id = @turnId)`,
  ).run({ turnId, branch });
}

/** Links a memory that is history already to what replaced it, but never so that two supersede each other. */
export function linkReplacement(db: Db, id: number | null, replacement: number | null): void {
  db.sql(
    `WITH RECURSIVE line (id) AS (SELECT @replacement UNION SELECT superseded_by FROM memories JOIN line USING (id))
     UPDATE memories SET superseded_by = @replacement WHERE id = @id AND retired_at IS NOT NULL AND superseded_by IS NULL
       AND NOT EXISTS (SELECT 1 FROM line WHERE line.id = @id)`,
  ).run({ id, replacement });
}
