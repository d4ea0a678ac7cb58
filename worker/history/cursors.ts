import type { History } from '../agents/kit/agent.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { isRecord } from '../text/json.ts';
import { keyOf } from '../text/text.ts';

// The store must not name the folder or branch of a conversation that is kept out or forgotten. So a source is known by a
// hash of its path, and a stored cursor has no `context` of a conversation that is not stored.

/** The cursors that were stored without some context, whole, so that a growing file need not be parsed again and again. */
const wholeCursors = new WeakMap<Db, Map<string, string>>();

/**
 * How far a source has been read. One that was moved to another folder takes its cursor along, so that its history is
 * not taken for new work.
 */
export function loadCursor(db: Db, history: History, source: string): string | undefined {
  return (
    wholeCursors.get(db)?.get(source) ??
    db.value<string>('SELECT cursor FROM history_cursors WHERE source = ?', keyOf(source)) ??
    db.value<string>('SELECT cursor FROM history_cursors WHERE name = ? ORDER BY rowid DESC', history.nameOf(source))
  );
}

/** Call it inside a transaction. */
export function saveCursor(db: Db, history: History, source: string, cursor: string): void {
  const stored = withoutUnstoredContexts(db, cursor);
  db.sql('INSERT OR REPLACE INTO history_cursors VALUES (?, ?, ?)').run(keyOf(source), history.nameOf(source), stored);
  const whole = wholeCursors.get(db) ?? new Map<string, string>();
  wholeCursors.set(db, whole);
  db.afterCommit(() => (stored === cursor ? whole.delete(source) : whole.set(source, cursor)));
}

/** For when conversations have been forgotten. */
export function* dropUnstoredContexts(db: Db): Generator<void> {
  for (const source of db.values<string>('SELECT source FROM history_cursors')) {
    const cursor = db.value<string>('SELECT cursor FROM history_cursors WHERE source = ?', source) ?? '';
    const stored = withoutUnstoredContexts(db, cursor);
    if (stored !== cursor) db.sql('UPDATE history_cursors SET cursor = ? WHERE source = ?').run(stored, source);
    yield;
  }
}

function withoutUnstoredContexts(db: Db, cursor: string): string {
  if (!cursor.includes('"context"')) return cursor;
  return JSON.stringify(JSON.parse(cursor), (_, part: unknown) =>
    isRecord(part) && isRecord(part.context) && !findConversation(db, String(part.context.sessionId)) ? null : part,
  );
}

/** Reads a source from its cursor on, and moves the cursor in the same commits. Answers as `History.read` does. */
export function readOn(core: Core, history: History, source: string, signal: AbortSignal): Promise<number | undefined> {
  return history.read(core, source, {
    cursor: loadCursor(core.db, history, source),
    mayGrow: true,
    signal,
    onSlice: ({ cursor }) => saveCursor(core.db, history, source, cursor()),
  });
}

/** Reads a whole source only to learn which of its turns are private. */
export async function learnPrivateTurns(
  core: Core,
  history: History,
  source: string,
  signal: AbortSignal,
): Promise<void> {
  await history.read(core, source, { cursor: await history.cursorAtEnd(source), mayGrow: true, signal, onSlice() {} });
}
