// An agent that has seen an excluded project may quote it. So in such a turn its own words are left out: its reply, its
// remarks between calls, and its subagents' reports.
import type { Db } from '../db/db.ts';
import { REPORT_HEADING } from './reports.ts';

export const WORDS_LEFT_OUT = '[Left out: this turn touched an excluded project]';

export function sawExcluded(db: Db, turnId: number): boolean {
  return Boolean(db.value('SELECT saw_excluded_at IS NOT NULL FROM turns WHERE id = ?', turnId));
}

/** False if it is known to have seen one by then. */
export function noteSawExcluded(db: Db, turnId: number, at: number): boolean {
  const update = 'UPDATE turns SET saw_excluded_at = @at WHERE id = @turnId AND coalesce(saw_excluded_at > @at, 1)';
  return db.sql(update).run({ turnId, at }).changes > 0;
}

/** Takes out the words that a turn has from this time on, and all its reports. Answers whether it had any. */
export function removeAgentWords(db: Db, turnId: number, since: number): boolean {
  const messages = db.sql<{ id: number; kind: string }>(
    `SELECT one.id, one.kind FROM jobs CROSS JOIN pending_messages one ON job_id = jobs.id
     CROSS JOIN payloads ON message_id = one.id
     WHERE jobs.turn_id = @turnId AND CASE one.kind
       WHEN 'turn_end' THEN one.at >= @since AND body <> @note
       WHEN 'tool_use' THEN one.at > @since AND remark IS NOT NULL
       WHEN 'tool_result' THEN (one.at >= @since OR instr(body, @report) = 1) AND body <> @note AND EXISTS (
         SELECT 1 FROM pending_messages
         WHERE session_id = one.session_id AND tool_use_id = one.tool_use_id AND kind = 'tool_use' AND action = 'delegate')
     END`,
  );
  const found = messages.all({ turnId, since, note: WORDS_LEFT_OUT, report: REPORT_HEADING });
  for (const { id, kind } of found) {
    if (kind === 'tool_use') db.sql('UPDATE payloads SET remark = NULL WHERE message_id = ?').run(id);
    else db.sql('UPDATE payloads SET body = ? WHERE message_id = ?').run(WORDS_LEFT_OUT, id);
    if (kind === 'turn_end') db.sql('UPDATE pending_messages SET label = ? WHERE id = ?').run(WORDS_LEFT_OUT, id);
  }
  return found.length > 0;
}

/** The turns that follow a time with no prompt of their own, as one does in which a background subagent reports. */
export function unpromptedTurnsAfter(db: Db, sessionId: string, at: number): number[] {
  return db.values<number>(
    `SELECT id FROM turns WHERE session_id = ? AND started_at >= ?
     AND NOT EXISTS (SELECT 1 FROM pending_messages WHERE turn_id = turns.id AND kind = 'prompt')`,
    sessionId,
    at,
  );
}
