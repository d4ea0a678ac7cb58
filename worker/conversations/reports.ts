import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

export const REPORT_HEADING = '[Its report]\n';

/** The stored result of a call that started a subagent. Undefined if its text has gone, or was never stored. */
export function delegationResult(
  db: Db,
  sessionId: string,
  toolUseId: string,
): { id: number; turnId: number; body: string } | undefined {
  return db
    .sql<{ id: number; turnId: number; body: string }>(
      `SELECT result.id, call.turn_id AS turnId, body FROM pending_messages call
       CROSS JOIN pending_messages result USING (session_id, tool_use_id) CROSS JOIN payloads ON message_id = result.id
       WHERE session_id = ? AND tool_use_id = ? AND call.kind = 'tool_use' AND call.action = 'delegate' AND result.kind = 'tool_result'`,
    )
    .get(sessionId, toolUseId);
}

/** The text is already clean. */
export function rewriteResult(core: Core, id: number, body: string): void {
  core.db.sql('UPDATE payloads SET body = ? WHERE message_id = ?').run(body, id);
  core.changed('activity');
}
