import type { Memory, MemoryType } from '../contract/memory.ts';
import { typedPrompts } from '../conversations/prompts.ts';
import { DAY, MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { getMemory } from '../memory/read.ts';
import { pathFrom } from '../projects/paths.ts';
import { head, keyOf, oneLine } from '../text/text.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import { DOCUMENT } from '../stories/pieces.ts';
import { freshnessOf } from './freshness.ts';
import { first, memoryItems, type Proposal, type Scene } from './items.ts';
import { isOld } from './later-work.ts';
import type { PlacedRecipient, Recipient } from './recipient.ts';
import { givenAt } from '../receipts/given.ts';
import { askingOf } from './relevance.ts';
import { relevantTurns } from './relevant-turns.ts';
import type { Item } from './render.ts';

const MOST = 4;

/** How many of a file's latest memories are looked through. A central file can have many thousands. */
const LOOKED_AT = 1000;

const LATELY = 3 * DAY;
const SHORT_HISTORY = { turns: 2, files: 2 };
/** How long an edit counts as just made. */
const JUST = 15 * MINUTE;

/** `request` stands in for the conversation's latest prompts. */
export function* fileItems(scene: Scene, recipient: PlacedRecipient, named: string, request?: string): Generator<Item> {
  const { core } = scene;
  const { db } = core;
  const { projectId } = recipient;
  const file = pathFrom(recipient.cwd, named);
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
  const memories = db
    .sql<{ id: number; type: MemoryType | null; isWritten: number }>(
      `SELECT id, type, pinned OR edited OR author IN ('user', 'agent')
         OR (author <> 'local' OR kind = 'note') AND type IN ('decision', 'gotcha', 'preference', 'bugfix') IS TRUE AS isWritten
       FROM (SELECT memory_id FROM memory_files WHERE project_id = ? AND path = ? ORDER BY memory_id DESC LIMIT ${LOOKED_AT})
       CROSS JOIN memories ON id = memory_id WHERE current AND (isWritten OR kind = 'summary')
       ORDER BY isWritten DESC, pinned DESC, type = 'bugfix', at DESC LIMIT 20`,
    )
    .all(projectId, path);
  const written = memories
    .filter(({ isWritten }) => isWritten)
    .map(({ id, type }) => ({
      id,
      heading,
      key,
      why: `A ${type ?? 'summary'} about the file that the agent turned to`,
    }));
  if (written.length > 0) yield* first(MOST, memoryItems(scene, written));
  else if (memories.length > 0) {
    const turns = turnsAbout(
      scene,
      recipient,
      path,
      memories.map(({ id }) => id),
      request,
    );
    yield* first(
      1,
      memoryItems(
        scene,
        turns.map((turn) => ({ ...turn, heading, key })),
      ),
    );
  }
}

/** A file's history matters if a late turn bears on the request, or if it is short and the file was what a turn was about. */
function turnsAbout(
  scene: Scene,
  recipient: PlacedRecipient,
  path: string,
  ids: number[],
  request: string | undefined,
): Omit<Proposal, 'heading'>[] {
  const { db } = scene.core;
  const last = ids.length <= SHORT_HISTORY.turns ? getMemory(db, ids[0] ?? 0) : undefined;
  // What a turn says of a file is worth only as much as the file still bears out. A document says it better itself.
  const stillHolds = (memory: Memory): boolean => freshnessOf(scene.core, memory, scene.root).changed.length === 0;
  if (last && last.files.length <= SHORT_HISTORY.files && !DOCUMENT.test(path) && !isOld(db, last) && stillHolds(last))
    return [{ id: last.id, why: 'The last change to a file that is seldom changed' }];
  const asking = askingOf(
    request ??
      typedPrompts(db, recipient.sessionId, 2)
        .map(({ text }) => head(text, 600))
        .join(' '),
  );
  for (const { isSure, memory, why, about } of relevantTurns(scene, recipient.projectId, asking, path))
    if (isSure && scene.core.clock.now() - memory.at < LATELY && stillHolds(memory))
      return [{ id: memory.id, why, about }];
  return [];
}

export function noteEdit({ db, clock }: Core, recipient: Recipient, named: string): void {
  db.sql('DELETE FROM recent_edits WHERE at < ?').run(clock.now() - JUST);
  db.sql('INSERT OR REPLACE INTO recent_edits VALUES (?, ?, ?)').run(
    pathFrom(recipient.cwd, named),
    recipient.sessionId,
    clock.now(),
  );
}

export function dropEdits(db: Db, sessionId: string): void {
  db.sql('DELETE FROM recent_edits WHERE session_id = ?').run(sessionId);
}
