import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { shareFate } from './turn-fate.ts';
import { deletionOf, recordDeletion, uidsOf, versionsOf } from './versions.ts';

/** The date of a change by the user, which follows every earlier one even if a clock is behind. */
const NOW = 'max(@now, pin_changed_at + 1, retirement_changed_at + 1)';
const UNPIN = `pinned = 0, pin_changed_at = ${NOW}`;
const REVIVE = `retired_at = NULL, superseded_by = NULL, retirement_changed_at = ${NOW}`;

/** Keeps a memory as history only. What the user wrote, edited or pinned is left alone; then this answers false. */
export function retireMemory(core: Core, id: number, supersededBy: number | null): boolean {
  core.changed('memories');
  const { changes } = core.db
    .sql(
      "UPDATE memories SET retired_at = ?, superseded_by = ? WHERE id = ? AND retired_at IS NULL AND NOT pinned AND NOT edited AND author <> 'user'",
    )
    .run(core.clock.now(), supersededBy, id);
  if (changes > 0) shareFate(core, id);
  return changes > 0;
}

/** The user may retire any memory, and bring any back. */
export function setRetired(core: Core, id: number, retired: boolean): void {
  change(
    core,
    id,
    retired ? `${UNPIN}, retired_at = coalesce(retired_at, @now), retirement_changed_at = ${NOW}` : REVIVE,
  );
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
  change(core, id, pinned ? `pinned = 1, pin_changed_at = ${NOW}, ${REVIVE}` : UNPIN);
}

/** The user has reviewed a memory, and it need not be offered for that again. */
export function keepMemory(core: Core, id: number): void {
  core.db.sql('UPDATE memories SET kept = 1 WHERE id = ?').run(id);
  core.changed('memories');
}

export function deleteMemory(core: Core, id: number, deleted: boolean): void {
  const { db, clock } = core;
  db.transaction(() => {
    const versions = versionsOf(db, id);
    const at = Math.max(clock.now(), (deletionOf(db, uidsOf(db, id), versions) ?? versions.undeletedAt) + 1);
    if (deleted) recordDeletion(db, id, at);
    change(
      core,
      id,
      deleted ? 'deleted_at = @now' : 'undeleted_at = iif(deleted_at, @at, undeleted_at), deleted_at = NULL',
      { at },
    );
  });
}

/** Deletes a memory if another store has deleted the version that this one has. */
export function followDeletion(core: Core, id: number): void {
  const { db } = core;
  const at = deletionOf(db, uidsOf(db, id), versionsOf(db, id));
  if (at === undefined) return;
  recordDeletion(db, id, at);
  change(core, id, 'deleted_at = coalesce(deleted_at, @now)');
}

/** Gives a memory the standing that a merge of two stores has settled on. It is then not deleted. */
export function setStanding(
  core: Core,
  id: number,
  { pinned, retiredAt }: { pinned: boolean; retiredAt: number | null },
): void {
  change(
    core,
    id,
    `pinned = @pinned, retired_at = @retiredAt, deleted_at = NULL,
     superseded_by = iif(@retiredAt IS NULL AND (@pinned OR retired_at IS NOT NULL), NULL, superseded_by)`,
    { pinned: Number(pinned), retiredAt },
  );
}

function change(core: Core, id: number, assignments: string, values: object = {}): void {
  core.db.transaction(() => {
    if (
      !core.db.sql(`UPDATE memories SET ${assignments} WHERE id = @id`).run({ ...values, id, now: core.clock.now() })
        .changes
    )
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
