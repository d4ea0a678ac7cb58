import type { MessageKind } from '../contract/activity.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { keyOf } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import type { Origin } from './origin.ts';
import type { StoredTurn } from './turns.ts';

export interface NewRow {
  kind: MessageKind | 'tool_result';
  key: string;
  body: string;
  at: number;
  /** Null for half a call. */
  jobId: number | null;
  label?: string;
  tool?: string;
  isError?: boolean;
}

/** Writes one row of `pending_messages` with its payload. The caller has found its key to be free. */
export function insertRow(
  core: Core,
  turn: StoredTurn,
  origin: Pick<Origin, 'line' | 'subagent'>,
  row: NewRow,
): number {
  const { db } = core;
  const id = db.insert(
    `INSERT INTO pending_messages
       (session_id, turn_id, kind, tool_use_id, line_id, by_hook, job_id, tool, label, is_error, subagent, at, ingested_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    turn.sessionId,
    turn.id,
    row.kind,
    row.key,
    origin.line?.id ?? null,
    Number(!origin.line),
    row.jobId,
    row.tool ?? null,
    row.label ?? '',
    Number(row.isError ?? 0),
    Number(origin.subagent ?? 0),
    row.at,
    core.clock.now(),
  );
  if (row.body) db.sql('INSERT INTO payloads (message_id, body) VALUES (?, ?)').run(id, row.body);
  if (row.kind !== 'tool_result') {
    // Calls come in bursts, and move these indexed times only by the minute.
    const slack = row.kind === 'tool_use' ? MINUTE : 0;
    db.sql(
      `UPDATE conversations SET last_at = max(last_at, @at), started_at = min(started_at, @at)
       WHERE session_id = @sessionId AND @at NOT BETWEEN started_at AND last_at + @slack`,
    ).run({ at: row.at, sessionId: turn.sessionId, slack });
  }
  core.changed('activity');
  return id;
}

/** The row that this transcript line already gave, in any conversation. */
export function rowOfLine(db: Db, { line }: Origin): number | undefined {
  return line && db.value<number>('SELECT id FROM pending_messages WHERE line_id = ?', line.id);
}

/** Notes that a stored row has now arrived by this route too. */
export function markRoute(db: Db, id: number, { line }: Origin): void {
  if (line) db.sql('UPDATE pending_messages SET line_id = ? WHERE id = ? AND line_id IS NULL').run(line.id, id);
  else db.sql('UPDATE pending_messages SET by_hook = 1 WHERE id = ? AND NOT by_hook').run(id);
}

/**
 * A prompt or turn end is keyed by its prompt id, its text and which occurrence of that pair it is on its route.
 * Gives the row that the other route stored for this occurrence, if any, and the key that a new row would take.
 */
export function occurrenceOf(
  db: Db,
  kind: 'prompt' | 'turn_end',
  origin: Origin,
  text: string,
): { twin?: { id: number; turnId: number }; key: string } {
  const pair = `${origin.promptId ?? ''}:${hashOf(text)}:`;
  const range = [origin.sessionId, pair, `${pair}~`, kind];
  const sameText = 'FROM pending_messages WHERE session_id = ? AND tool_use_id BETWEEN ? AND ? AND kind = ?';
  const last = db
    .sql<{ id: number; key: string; byHook: number; lineId: string | null }>(
      `SELECT id, tool_use_id AS key, by_hook AS byHook, line_id AS lineId ${sameText} ORDER BY tool_use_id DESC LIMIT 1`,
    )
    .get(...range);
  const key = pair + String(last ? Number(last.key.slice(pair.length)) + 1 : 1).padStart(7, '0');
  // Each route fills occurrences in order, so if it has the last one it has them all.
  if (!last || (origin.line ? last.lineId : last.byHook)) return { key };
  const twin = db
    .sql<{ id: number; turnId: number }>(
      `SELECT id, turn_id AS turnId ${sameText} AND ${origin.line ? 'line_id IS NULL' : 'NOT by_hook'} ORDER BY tool_use_id LIMIT 1`,
    )
    .get(...range);
  return { twin, key };
}

/** The two routes may differ in white space. */
export function hashOf(text: string): string {
  return keyOf(text.replace(/\s+/g, ''));
}

/** An old version's hooks, and claude-mem, give no prompt id. Such a row gains one from its transcript line, its twin. */
export function adoptUnnumbered(db: Db, kind: 'prompt' | 'turn_end', origin: Origin, text: string): void {
  if (!origin.line || !origin.promptId) return;
  const { twin } = occurrenceOf(db, kind, { ...origin, promptId: undefined }, text);
  const own = twin && occurrenceOf(db, kind, origin, text);
  if (!own || own.twin) return;
  db.sql('UPDATE pending_messages SET tool_use_id = ? WHERE id = ?').run(own.key, twin.id);
  db.sql('UPDATE OR IGNORE turns SET prompt_id = ? WHERE id = ? AND prompt_id IS NULL').run(
    origin.promptId,
    twin.turnId,
  );
}
