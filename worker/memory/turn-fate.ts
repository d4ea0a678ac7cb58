// A turn is one thing to the user, so its summary does not go on saying what one of its memories no longer does.
import type { Memory } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { revive } from './versions.ts';

/** As the index `memories_overruled` has it. */
const OVERRULED = "kind <> 'summary' AND (edited OR retired_at IS NOT NULL OR deleted_at IS NOT NULL)";

/** The turns that a memory came of, latest first. What the agent saved has no source, and is of the turn that was running. */
export function turnsOf(db: Db, memoryId: number): number[] {
  const sources = db.values<number>(
    'SELECT DISTINCT turn_id FROM memory_sources CROSS JOIN jobs ON id = job_id WHERE memory_id = ? ORDER BY job_id DESC',
    memoryId,
  );
  if (sources.length > 0) return sources;
  return db.values<number>(
    `SELECT turns.id FROM memories CROSS JOIN turns USING (session_id) WHERE memories.id = ? AND started_at <= at
     ORDER BY started_at DESC, turns.id DESC LIMIT 1`,
    memoryId,
  );
}

export function summariesOf(db: Db, turnId: number): number[] {
  return db.values<number>(
    `SELECT memories.id FROM jobs CROSS JOIN memory_sources ON job_id = jobs.id CROSS JOIN memories ON memories.id = memory_id
     WHERE turn_id = ? AND jobs.kind = 'summarize' AND memories.kind = 'summary'`,
    turnId,
  );
}

/** Call it when a memory was edited, retired or deleted, or that was undone. */
export function shareFate(core: Core, memoryId: number): void {
  const { db } = core;
  if (db.value("SELECT kind = 'summary' FROM memories WHERE id = ?", memoryId)) return;
  for (const id of db.values<number>("SELECT id FROM memories WHERE superseded_by = ? AND +kind = 'summary'", memoryId))
    revive(core, id);
  for (const turnId of turnsOf(db, memoryId)) retireOverruledSummary(core, turnId, memoryId);
}

/** The summary is then history, and points to the memory that overruled it. One that the user edited or pinned stays. */
export function retireOverruledSummary({ db, clock }: Core, turnId: number, memoryId?: number): void {
  const overruling = db
    .values<number>(
      `SELECT id FROM memories WHERE id IN (
         SELECT @memoryId UNION SELECT id FROM memories INDEXED BY memories_overruled
         WHERE session_id = (SELECT session_id FROM turns WHERE id = @turnId) AND ${OVERRULED}
       ) AND ${OVERRULED}
       -- A guess that a model's work has replaced says nothing against the turn.
       AND (author <> 'local' OR quote IS NOT NULL OR edited OR deleted_at IS NOT NULL OR superseded_by IS NOT NULL)`,
      { turnId, memoryId: memoryId ?? null },
    )
    .find((id) => turnsOf(db, id).includes(turnId));
  if (overruling === undefined) return;
  const retire = db.sql(
    'UPDATE memories SET retired_at = ?, superseded_by = ? WHERE id = ? AND retired_at IS NULL AND NOT pinned AND NOT edited',
  );
  for (const id of summariesOf(db, turnId)) retire.run(clock.now(), overruling, id);
}

/** The start of what a summary's turn was asked, line for line. Where the user edited the summary, only what that says. */
export function promptBehind(db: Db, { id, sections, edited }: Pick<Memory, 'id' | 'sections' | 'edited'>): string {
  const typed = db.value<string>(
    `SELECT substr(body, 1, 4000) FROM pending_messages CROSS JOIN payloads ON message_id = id
     WHERE turn_id = ? AND kind = 'prompt' ORDER BY id`,
    turnsOf(db, id)[0] ?? null,
  );
  return (edited ? undefined : typed) ?? sections?.request ?? '';
}

export function isTakenBack(db: Db, { id, pinned, edited }: Pick<Memory, 'id'> & Partial<Memory>): boolean {
  const turns = pinned || edited ? [] : turnsOf(db, id);
  return turns.length > 0 && turns.every((turnId) => db.value('SELECT taken_back FROM turns WHERE id = ?', turnId));
}
