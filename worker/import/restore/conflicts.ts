import type { Import } from '../../contract/imports.ts';
import type { Db } from '../../db/db.ts';
import { CONFLICT_UID } from './merge.ts';
import type { Restoring } from './restoring.ts';

/** Notes the conflicts that are new to this store, whichever store found them. A store that was empty has none of its own. */
export function noteConflicts({ core, importId, ids }: Restoring): void {
  if (ids.memories.last === 0) return;
  core.db
    .sql(
      `INSERT OR IGNORE INTO import_conflicts SELECT imports.id, memories.id FROM imports, memories
       WHERE imports.id = ? AND uid GLOB '${CONFLICT_UID}*' AND +memories.id > ?`,
    )
    .run(importId, ids.memories.last);
}

/** Those that the user has yet to settle. */
export function conflictsOf(db: Db, importId: number): Import['conflicts'] {
  return db
    .sql<{ id: number; title: string }>(
      'SELECT id, title FROM import_conflicts CROSS JOIN memories ON id = memory_id WHERE import_id = ? AND current ORDER BY id',
    )
    .all(importId);
}
