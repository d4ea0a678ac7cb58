// An agent that has seen an excluded project may quote it. So in such a turn its own words are left out: its reply, its
// remarks between calls, and its calls that are words and not work, such as a plan or a subagent's task and report.
// So they are in the turns after it, for as long as it only talks.
import type { Action } from '../contract/activity.ts';
import type { Db } from '../db/db.ts';
import { REPORT_HEADING } from './reports.ts';
import { previousTurn } from './turns.ts';

export const WORDS_LEFT_OUT = '[Left out: it may quote an excluded project]';

/** What these do to a project's files is that project's own, whatever the agent has seen. */
const WORK: Action[] = ['read', 'edit', 'command', 'search'];

export function isWordsOnly(action: Action | null | undefined): boolean {
  return Boolean(action && !WORK.includes(action));
}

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
  const messages = db.sql<{ id: number; kind: string; action: Action | null; hasRemark: number }>(
    `SELECT one.id, one.kind, remark IS NOT NULL AS hasRemark,
       (SELECT action FROM pending_messages WHERE session_id = one.session_id AND tool_use_id = one.tool_use_id AND kind = 'tool_use') AS action
     FROM jobs CROSS JOIN pending_messages one ON job_id = jobs.id CROSS JOIN payloads ON message_id = one.id
     WHERE jobs.turn_id = @turnId AND @note NOT IN (body, coalesce(one.label, '')) AND CASE one.kind
       WHEN 'turn_end' THEN one.at >= @since
       WHEN 'tool_use' THEN one.at > @since
       WHEN 'tool_result' THEN one.at >= @since OR instr(body, @report) = 1
     END`,
  );
  let hadAny = false;
  for (const { id, kind, action, hasRemark } of messages.all({
    turnId,
    since,
    note: WORDS_LEFT_OUT,
    report: REPORT_HEADING,
  })) {
    const goes = kind === 'turn_end' || isWordsOnly(action);
    if (!goes && !hasRemark) continue;
    hadAny = true;
    const body = goes ? (kind === 'tool_use' ? '{}' : WORDS_LEFT_OUT) : null;
    db.sql('UPDATE payloads SET remark = NULL, body = coalesce(?, body) WHERE message_id = ?').run(body, id);
    if (goes && kind !== 'tool_result')
      db.sql('UPDATE pending_messages SET label = ? WHERE id = ?').run(WORDS_LEFT_OUT, id);
  }
  return hadAny;
}

function hasWork(db: Db, turnId: number): boolean {
  return Boolean(
    db.value(
      `SELECT 1 FROM jobs CROSS JOIN pending_messages ON job_id = jobs.id
       WHERE jobs.turn_id = ? AND action IN (SELECT value FROM json_each(?))`,
      turnId,
      JSON.stringify(WORK),
    ),
  );
}

/** In a turn without work the agent can only talk of what it saw before. For such a turn, this is the one before it. */
export function talksOnFrom(db: Db, turnId: number): number | undefined {
  return hasWork(db, turnId) ? undefined : previousTurn(db, turnId);
}

/** The finished turns without work that follow this one. */
export function talkAfter(db: Db, turnId: number): number[] {
  const later = db.values<number>(
    `SELECT later.id FROM turns CROSS JOIN turns later USING (session_id)
     WHERE turns.id = ? AND (later.started_at, later.id) > (turns.started_at, turns.id) AND later.ended
     ORDER BY later.started_at, later.id`,
    turnId,
  );
  const working = later.findIndex((id) => hasWork(db, id));
  return working === -1 ? later : later.slice(0, working);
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
