import { resolve } from 'node:path';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { keyOf, oneLine } from '../text/text.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedRecipient, Recipient } from './recipient.ts';
import { givenAt } from '../receipts/given.ts';
import type { Item } from './render.ts';

const MOST = 4;

/** How many of a file's latest memories are looked through. A central file can have many thousands. */
const LOOKED_AT = 1000;

/** How long an edit counts as just made. */
const JUST = 15 * MINUTE;

export function* fileItems(core: Core, recipient: PlacedRecipient, named: string): Generator<Item> {
  const { db } = core;
  const file = resolve(recipient.cwd, named);
  const path = projectPath(recipient.root, file);
  const heading = `About ${oneLine(path, 160)}`;
  const key = `file ${keyOf(path)}`;

  const editedAt = db.value<number | null>(
    'SELECT max(at) FROM recent_edits WHERE file = ? AND session_id <> ? AND at > ?',
    file,
    recipient.sessionId,
    Math.max(core.clock.now() - JUST, givenAt(db, recipient, `edited ${key}`) ?? 0),
  );
  if (editedAt) {
    const minutes = Math.round((core.clock.now() - editedAt) / MINUTE);
    const text = `Another conversation that is still open edited this file ${minutes ? `${minutes} min ago` : 'just now'}.`;
    yield { heading, text, why: 'Edited elsewhere', key: `edited ${key}` };
  }

  if (givenAt(db, recipient, key) !== undefined) return;
  const picks = db
    .sql<{ id: number; type: string }>(
      `SELECT id, type FROM (SELECT memory_id FROM memory_files WHERE project_id = ? AND path = ? ORDER BY memory_id DESC LIMIT ?)
       CROSS JOIN memories ON id = memory_id
       WHERE current AND (pinned OR type IN ('decision', 'gotcha', 'preference')) ORDER BY pinned DESC, at DESC LIMIT 20`,
    )
    .all(recipient.projectId, path, LOOKED_AT)
    .map(({ id, type }) => ({
      id,
      heading,
      key,
      why: `A ${type ?? 'summary'} about the file that the agent turned to`,
    }));
  yield* first(MOST, memoryItems(core, recipient.root, picks, recipient));
}

export function noteEdit({ db, clock }: Core, recipient: Recipient, named: string): void {
  db.sql('DELETE FROM recent_edits WHERE at < ?').run(clock.now() - JUST);
  db.sql('INSERT OR REPLACE INTO recent_edits VALUES (?, ?, ?)').run(
    resolve(recipient.cwd, named),
    recipient.sessionId,
    clock.now(),
  );
}

export function dropEdits(db: Db, sessionId: string): void {
  db.sql('DELETE FROM recent_edits WHERE session_id = ?').run(sessionId);
}
