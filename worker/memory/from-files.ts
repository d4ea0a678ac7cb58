// A memory from a note or from a teammate's file follows that file.
import * as z from 'zod';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { pinMemory, retireMemory } from './standing.ts';
import { revive } from './versions.ts';

/** Where a teammate's memory came from. */
export const sharedSchema = z.object({
  by: z.string(),
  /** What the file calls it, whatever its text. */
  entry: z.string(),
  /** The file that has it, by its path and by the id in its header. Null once none has. */
  path: z.string().nullable(),
  fileId: z.string().nullable(),
});
export type Shared = z.output<typeof sharedSchema>;

export function setShared(db: Db, id: number, shared: Shared): void {
  db.sql('UPDATE memories SET shared = ? WHERE id = ?').run(JSON.stringify(shared), id);
}

export function setWithdrawn(db: Db, id: number, part: string): void {
  db.sql('UPDATE memories SET withdrawn = ? WHERE id = ?').run(part, id);
}

/**
 * Its file no longer says it, so it is retired and what it had superseded holds again. One that the user edited or
 * pinned stays, and is shown as withdrawn. `part` is a key of the section or entry that it stood in.
 */
export function withdraw(core: Core, id: number, part: string, replacement: number | null = null): void {
  // What the user retired gets no mark, so that the file cannot bring it back.
  if (core.db.value('SELECT retired_at IS NULL OR superseded_by IS NOT NULL FROM memories WHERE id = ?', id))
    setWithdrawn(core.db, id, part);
  if (!retireMemory(core, id, replacement) || replacement !== null) return;
  const superseded = core.db.values<number>(
    `WITH RECURSIVE line (id, gone) AS (
       SELECT ?, 1 UNION SELECT old.id, old.withdrawn IS NOT NULL FROM line JOIN memories old ON old.superseded_by = line.id WHERE gone
     ) SELECT id FROM line WHERE NOT gone`,
    id,
  );
  for (const old of superseded) revive(core, old);
}

/** Its file says it again. */
export function reinstate(core: Core, id: number): void {
  if (core.db.sql('UPDATE memories SET withdrawn = NULL WHERE id = ? AND withdrawn IS NOT NULL').run(id).changes)
    revive(core, id);
}

/** The pin of a withdrawn memory goes to the new text of the same part of the same file. */
export function passOnPin(core: Core, to: number, part: string, sessionId: string | null): void {
  const pinned = core.db.values<number>(
    `SELECT id FROM memories INDEXED BY memories_pinned WHERE project_id = (SELECT project_id FROM memories WHERE id = @to AND current)
       AND pinned AND current AND NOT edited AND withdrawn = @part AND session_id IS @sessionId AND id <> @to`,
    { to, part, sessionId },
  );
  for (const id of pinned) {
    pinMemory(core, id, false);
    withdraw(core, id, part);
    pinMemory(core, to, true);
  }
}
