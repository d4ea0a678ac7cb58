import type { Action, MessageKind } from '../contract/activity.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { insertRows } from '../db/rows.ts';
import { extendSpan } from './conversations.ts';
import type { Origin } from './origin.ts';
import { clearTitle } from './titles.ts';
import type { StoredTurn } from './turns.ts';

export interface NewMessage {
  /** Given only for a message that is restored under the id that it had. */
  id?: number | null;
  kind: MessageKind | 'tool_result';
  key: string;
  body: string;
  at: number;
  /** Null for half a call. */
  jobId: number | null;
  label?: string;
  tool?: string | null;
  action?: Action | null;
  isError?: boolean;
  neverRan?: boolean;
  /** Of a prompt: a script or another agent sent it. */
  untyped?: boolean;
  /** By default, true unless it has a transcript line. */
  byHook?: boolean;
  /** Of a call: what the agent said just before it. */
  remark?: string;
}

/** A message, with what is stored of where it came from. */
export type Arrived = [origin: Pick<Origin, 'line' | 'subagent'>, message: NewMessage];

/** Writes one row of `pending_messages` with its payload. The caller has cleaned its text and found its key free. */
export function insertMessage(core: Core, turn: StoredTurn, ...arrived: Arrived): number {
  return insertMessages(core, turn, [arrived])[0] ?? 0;
}

/** The same for several messages of one turn, none of which names its id. */
export function insertMessages(core: Core, turn: StoredTurn, messages: Arrived[]): number[] {
  const { db } = core;
  const now = core.clock.now();
  const ids = insertRows(
    db,
    `INSERT INTO pending_messages (id, session_id, turn_id, kind, tool_use_id, line_id, by_hook, job_id, tool, action, label,
                                   is_error, never_ran, untyped, subagent, at, ingested_at)`,
    messages.map(([origin, message]) => [
      message.id ?? null,
      turn.sessionId,
      turn.id,
      message.kind,
      message.key,
      origin.line?.id ?? null,
      Number(message.byHook ?? !origin.line),
      message.jobId,
      message.tool ?? null,
      message.action ?? null,
      message.label ?? '',
      Number(message.isError ?? 0),
      Number(message.neverRan ?? 0),
      Number(message.untyped ?? 0),
      Number(origin.subagent ?? 0),
      message.at,
      now,
    ]),
  );
  insertPayloads(
    db,
    messages.map(([, { body, remark }], index) => [ids[index], body, remark || null]),
  );
  const timed = messages.filter(([, { kind }]) => kind !== 'tool_result');
  // Calls come in bursts, and move the conversation's indexed times only by the minute.
  const slack = timed.every(([, { kind }]) => kind === 'tool_use') ? MINUTE : 0;
  if (timed.length > 0)
    extendSpan(
      db,
      turn.sessionId,
      timed.map(([, { at }]) => at),
      slack,
    );
  core.changed('activity');
  return ids;
}

function insertPayloads(db: Db, rows: [messageId: number | undefined, body: string, remark: string | null][]): void {
  insertRows(
    db,
    'INSERT INTO payloads (message_id, body, remark)',
    rows.filter(([, body]) => body),
  );
}

/** The row that this transcript line already gave, in any conversation. */
export function messageOfLine(db: Db, { line }: Origin): number | undefined {
  return line && db.value<number>('SELECT id FROM pending_messages WHERE line_id = ?', line.id);
}

/** Notes that a stored row has now arrived by the other route too: by hook, or by transcript. */
export function noteArrival(db: Db, id: number, { line }: Origin): void {
  if (line) db.sql('UPDATE pending_messages SET line_id = ? WHERE id = ? AND line_id IS NULL').run(line.id, id);
  else db.sql('UPDATE pending_messages SET by_hook = 1 WHERE id = ? AND NOT by_hook').run(id);
}

/** Gives a turn's end, which was stored without a reply, the reply that the transcript has. */
export function fillInReply(
  core: Core,
  id: number,
  { key, label, body }: Pick<NewMessage, 'key' | 'label' | 'body'>,
): void {
  insertPayloads(core.db, [[id, body, null]]);
  core.db.sql('UPDATE pending_messages SET tool_use_id = ?, label = ? WHERE id = ?').run(key, label, id);
  core.changed('activity');
}

/** Puts a lone half of a call into the turn and job of its other half. */
export function joinOtherHalf(db: Db, id: number, turnId: number, jobId: number | null): void {
  db.sql('UPDATE pending_messages SET job_id = ?, turn_id = ? WHERE id = ?').run(jobId, turnId, id);
}

export function moveMessages(db: Db, keys: string[], { from, to }: { from: number; to: number }): void {
  db.sql(
    'UPDATE pending_messages SET job_id = ? WHERE job_id = ? AND tool_use_id IN (SELECT value FROM json_each(?))',
  ).run(to, from, JSON.stringify(keys));
}

export function deleteHalfCalls(db: Db, turnId: number): number {
  return db.sql('DELETE FROM pending_messages WHERE job_id IS NULL AND turn_id = ?').run(turnId).changes;
}

export function erasePayload(db: Db, messageId: number): void {
  db.sql('DELETE FROM payloads WHERE message_id = ?').run(messageId);
}

/** Erases the text of a message, or of both halves of a call. Its keys stay, so that a replay brings nothing back. */
export function eraseText(db: Db, messageId: number): void {
  const parts = db.sql<{ id: number; sessionId: string; kind: string; label: string }>(
    `SELECT part.id, session_id AS sessionId, part.kind, part.label FROM pending_messages one
     CROSS JOIN pending_messages part USING (session_id, tool_use_id) WHERE one.id = ?`,
  );
  for (const { id, sessionId, kind, label } of parts.all(messageId)) {
    if (kind === 'prompt') clearTitle(db, sessionId, label);
    erasePayload(db, id);
    db.sql("UPDATE pending_messages SET label = '' WHERE id = ? AND label <> ''").run(id);
  }
}

/** The text is already clean. A turn whose agent saw an excluded project takes no more remarks. */
export function noteRemark(db: Db, messageId: number, remark: string): void {
  if (!remark) return;
  db.sql(
    `UPDATE payloads SET remark = ? WHERE message_id = ? AND remark IS NULL AND (
       SELECT saw_excluded_at IS NULL FROM pending_messages one CROSS JOIN turns ON turns.id = turn_id WHERE one.id = message_id)`,
  ).run(remark, messageId);
}
