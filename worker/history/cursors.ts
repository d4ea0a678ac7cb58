import type { History } from '../agents/kit/agent.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

/**
 * How far a source has been read. One that was moved to another folder takes its cursor along, so that its history is
 * not taken for new work.
 */
export function loadCursor(db: Db, history: History, source: string): string | undefined {
  return (
    db.value<string>('SELECT cursor FROM history_cursors WHERE source = ?', source) ??
    db.value<string>('SELECT cursor FROM history_cursors WHERE name = ? ORDER BY rowid DESC', history.nameOf(source))
  );
}

export function saveCursor(db: Db, history: History, source: string, cursor: string): void {
  db.sql('INSERT OR REPLACE INTO history_cursors VALUES (?, ?, ?)').run(source, history.nameOf(source), cursor);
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
