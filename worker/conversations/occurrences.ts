import type { Db } from '../db/db.ts';
import { keyOf } from '../text/text.ts';
import type { Origin } from './origin.ts';
import { adoptPromptId } from './turns.ts';

/**
 * A message arrives by two routes, hook and transcript. Hooks give a prompt or turn end no id of its own, so it is keyed by
 * its prompt id, its text and which occurrence of that pair it is on its route.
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

/** An old agent's hooks, and claude-mem, give no prompt id. A row that they stored gains one from its transcript line. */
export function adoptUnnumbered(db: Db, kind: 'prompt' | 'turn_end', origin: Origin, text: string): void {
  if (!origin.line || !origin.promptId) return;
  const { twin } = occurrenceOf(db, kind, { ...origin, promptId: undefined }, text);
  const own = twin && occurrenceOf(db, kind, origin, text);
  if (!own || own.twin) return;
  db.sql('UPDATE pending_messages SET tool_use_id = ? WHERE id = ?').run(own.key, twin.id);
  adoptPromptId(db, twin.turnId, origin.promptId);
}
