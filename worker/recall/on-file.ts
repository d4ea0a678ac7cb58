import { resolve } from 'node:path';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { keyOf, oneLine } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedReader, Reader } from './reader.ts';
import { recalledAt } from './recalled.ts';
import type { Item } from './render.ts';

const MOST = 4;

/** How many of a file's latest memories are looked through. A central file can have many thousands. */
const LOOKED_AT = 1000;

/** How long an edit counts as just made. */
const JUST = 15 * MINUTE;

export function* fileItems(core: Core, reader: PlacedReader, named: string): Generator<Item> {
  const { db } = core;
  const file = resolve(reader.cwd, named);
  const path = projectPath(reader.root, file);
  const heading = `About ${oneLine(path, 160)}`;
  const key = `file ${keyOf(path)}`;

  const editedAt = db.value<number | null>(
    'SELECT max(at) FROM recent_edits WHERE file = ? AND session_id <> ? AND at > ?',
    file,
    reader.sessionId,
    Math.max(core.clock.now() - JUST, recalledAt(db, reader, `edited ${key}`) ?? 0),
  );
  if (editedAt) {
    const minutes = Math.round((core.clock.now() - editedAt) / MINUTE);
    const text = `Another conversation that is still open edited this file ${minutes ? `${minutes} min ago` : 'just now'}.`;
    yield { heading, text, why: 'Edited elsewhere', key: `edited ${key}` };
  }

  if (recalledAt(db, reader, key) !== undefined) return;
  const picks = db
    .sql<{ id: number; type: string }>(
      `SELECT id, type FROM (SELECT memory_id FROM memory_files WHERE project_id = ? AND path = ? ORDER BY memory_id DESC LIMIT ?)
       CROSS JOIN memories ON id = memory_id
       WHERE current AND (pinned OR type IN ('decision', 'gotcha', 'preference')) ORDER BY pinned DESC, at DESC LIMIT 20`,
    )
    .all(reader.projectId, path, LOOKED_AT)
    .map(({ id, type }) => ({
      id,
      heading,
      key,
      why: `A ${type ?? 'summary'} about the file that the agent turned to`,
    }));
  yield* first(MOST, memoryItems(core, reader.root, picks, reader));
}

export function noteEdit({ db, clock }: Core, reader: Reader, named: string): void {
  db.sql('DELETE FROM recent_edits WHERE at < ?').run(clock.now() - JUST);
  db.sql('INSERT OR REPLACE INTO recent_edits VALUES (?, ?, ?)').run(
    resolve(reader.cwd, named),
    reader.sessionId,
    clock.now(),
  );
}

export function dropEdits(db: Db, sessionId: string): void {
  db.sql('DELETE FROM recent_edits WHERE session_id = ?').run(sessionId);
}
