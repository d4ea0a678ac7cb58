import type { Action } from '../contract/activity.ts';
import type { Db } from '../db/db.ts';
import type { ToolCall, ToolInput } from '../tool-calls/call.ts';

interface Row {
  messageId: number;
  tool: string;
  action: Action;
  input: string | null;
  output: string | null;
  isError: number;
  neverRan: number;
  subagent: number;
  remark: string | null;
}

/** Calls pair here, at read time. A lone half has no partner to join, and so is never a call. */
const CALLS = `
  SELECT call.id AS messageId, call.tool, call.action, input.body AS input, output.body AS output,
    result.is_error AS isError, result.never_ran AS neverRan, call.subagent, input.remark
  FROM pending_messages call
  JOIN pending_messages result
    ON result.session_id = call.session_id AND result.tool_use_id = call.tool_use_id AND result.kind = 'tool_result'
  LEFT JOIN payloads input ON input.message_id = call.id
  LEFT JOIN payloads output ON output.message_id = result.id
  WHERE call.kind = 'tool_use'`;

export function callById(db: Db, messageId: number): ToolCall | undefined {
  const row = db.sql<Row>(`${CALLS} AND call.id = ?`).get(messageId);
  return row && toCall(row);
}

export function callsOfJob(db: Db, jobId: number): ToolCall[] {
  return db.sql<Row>(`${CALLS} AND call.job_id = ? ORDER BY call.id`).all(jobId).map(toCall);
}

/** The last `limit` calls of a turn that came before a message, in order. */
export function callsOfTurn(db: Db, turnId: number, limit: number, before = Number.MAX_SAFE_INTEGER): ToolCall[] {
  const latest = `
    SELECT part.id FROM jobs INDEXED BY jobs_by_turn CROSS JOIN pending_messages part ON part.job_id = jobs.id
    WHERE jobs.turn_id = ? AND jobs.kind = 'extract' AND part.kind = 'tool_use' AND part.id < ?
    ORDER BY jobs.id DESC, part.id DESC LIMIT ?`;
  return db.sql<Row>(`${CALLS} AND call.id IN (${latest}) ORDER BY call.id`).all(turnId, before, limit).map(toCall);
}

export function editsOfTurn(db: Db, turnId: number): ToolCall[] {
  const jobs = "SELECT id FROM jobs WHERE turn_id = ? AND kind = 'extract'";
  return db
    .sql<Row>(`${CALLS} AND call.job_id IN (${jobs}) AND call.action = 'edit' ORDER BY call.id`)
    .all(turnId)
    .map(toCall);
}

function toCall({ messageId, tool, action, input, output, isError, neverRan, subagent, remark }: Row): ToolCall {
  return {
    messageId,
    tool,
    action,
    input: JSON.parse(input ?? '{}') as ToolInput,
    output: output ?? '',
    isError: Boolean(isError),
    neverRan: Boolean(neverRan),
    subagent: Boolean(subagent),
    remark,
  };
}

/** A conversation's latest calls with one of these actions, latest first. */
export function latestCalls(
  db: Db,
  sessionId: string,
  actions: Action[],
  limit: number,
): { id: number; label: string }[] {
  return db
    .sql<{ id: number; label: string }>(
      `SELECT call.id, label FROM turns CROSS JOIN jobs ON jobs.turn_id = turns.id AND jobs.kind = 'extract'
       CROSS JOIN pending_messages call ON job_id = jobs.id
       WHERE turns.session_id = ? AND action IN (SELECT value FROM json_each(?)) AND NOT taken_back
       ORDER BY turns.started_at DESC, turns.id DESC, jobs.id DESC, call.id DESC LIMIT ?`,
    )
    .all(sessionId, JSON.stringify(actions), limit);
}
