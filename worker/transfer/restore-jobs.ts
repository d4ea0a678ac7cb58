import { Refusal } from '../contract/rpc.ts';
import type { Db } from '../db/db.ts';
import { cleanJson } from '../ingest/clean.ts';
import type { StoredTurn } from '../ingest/turns.ts';
import { joinBatch } from '../queue/batches.ts';
import type { MessageRecord, RecordOf } from './records.ts';
import { isForgottenKey } from './restore-marks.ts';
import { KEEP_RESTORED, type Restoring } from './restoring.ts';

const PHASES = { pending: 'queued', failed: 'failed', summarized: 'done', cancelled: 'cancelled' };

interface Stored {
  id: number;
  jobId: number | null;
}

/** Only the messages that this store lacks are added, in a job of their own. */
export function restoreJob(restoring: Restoring, record: RecordOf<'job'>): void {
  const { db } = restoring.core;
  const turn = restoring.turns.of(record.turn);
  check(record.messages);
  if (record.status === 'failed' && record.failedReason === null) throw new Refusal('A failed job needs its reason.');
  if (!turn) {
    restoring.jobs.set(record.id, null);
    return;
  }

  const forgotten = new Set(record.messages.filter(({ line }) => isForgottenKey(db, line)).map(({ key }) => key));
  const found = record.messages
    .filter(({ key }) => !forgotten.has(key))
    .map((message) => ({ message, stored: storedAs(db, turn, message) }));
  const lacking = found.filter(({ stored }) => !stored?.jobId);
  if (lacking.length === 0) {
    restoring.jobs.set(record.id, found[0]?.stored?.jobId ?? null);
    return;
  }

  const messages = lacking.map(({ message }) => message);
  const jobId = insertJob(restoring, turn, { ...record, messages });
  // All or none, since ids give the order of a job's messages.
  const keepIds = messages.every(({ id }) => restoring.ids.messages.keep(id));
  for (const { message, stored } of lacking) {
    if (stored) assign(db, stored.id, turn, jobId);
    else insertMessage(restoring, turn, message, jobId, keepIds ? message.id : null);
  }
  restoring.jobs.set(record.id, jobId);
}

export function restoreHalfCall(restoring: Restoring, { message, ...record }: RecordOf<'halfCall'>): void {
  const { core, importId } = restoring;
  const turn = restoring.turns.of(record.turn);
  check([message]);
  if (!turn || isForgottenKey(core.db, message.line) || storedAs(core.db, turn, message)) return;

  const other = message.kind === 'tool_use' ? 'tool_result' : 'tool_use';
  const partner = storedAs(core.db, turn, { ...message, line: null, kind: other });
  const jobId = partner ? joinBatch(core, turn, { importId }, { at: message.at, size: 0, isCall: true }) : null;
  insertMessage(restoring, turn, message, jobId, restoring.ids.messages.keep(message.id));
  if (partner) assign(core.db, partner.id, turn, jobId);
}

function check(messages: MessageRecord[]): void {
  const keys = messages.flatMap(({ id, kind, key, line }) => [id, `${kind} ${key}`, ...(line ? [`line ${line}`] : [])]);
  if (new Set(keys).size < keys.length) throw new Refusal('It has the same message twice.');
  if (messages.some(({ kind, body }) => body !== null && (kind === 'tool_use') === (typeof body === 'string')))
    throw new Refusal('The body of a tool_use is an object, and that of any other message is text.');
}

/** The row that this store has for a message, by either of its keys. */
export function storedAs(
  db: Db,
  { sessionId }: { sessionId: string },
  { line, key, kind }: Pick<MessageRecord, 'line' | 'key' | 'kind'>,
): Stored | undefined {
  const select = 'SELECT id, job_id AS jobId FROM pending_messages WHERE';
  return (
    db.sql<Stored>(`${select} line_id = ?`).get(line) ??
    db.sql<Stored>(`${select} session_id = ? AND tool_use_id = ? AND kind = ?`).get(sessionId, key, kind)
  );
}

function assign(db: Db, messageId: number, turn: StoredTurn, jobId: number | null): void {
  db.sql('UPDATE pending_messages SET job_id = ?, turn_id = ? WHERE id = ?').run(jobId, turn.id, messageId);
}

/**
 * Pending work goes to the local observer, so that it is neither lost nor billed. What had failed or was cancelled
 * is no part of this import, whose Resume would otherwise send it to the model.
 */
function insertJob(restoring: Restoring, turn: StoredTurn, record: RecordOf<'job'>): number {
  const { core, importId } = restoring;
  const { status, messages } = record;
  const now = core.clock.now();
  return core.db.insert(
    `INSERT INTO jobs (id, kind, project_id, session_id, turn_id, import_id, lane, phase, run_at, at, messages, calls, attempts,
                       observer, failed_reason, raw_reply)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    restoring.ids.jobs.keep(record.id),
    record.kind,
    turn.projectId,
    turn.sessionId,
    turn.id,
    status === 'pending' || status === 'summarized' ? importId : null,
    status === 'pending' || record.observer === 'local' ? 'local' : 'background',
    PHASES[status],
    Math.min(record.endedAt, now),
    record.at,
    messages.filter(({ kind }) => kind !== 'tool_result').length,
    messages.filter(({ kind }) => kind === 'tool_use').length,
    status === 'pending' ? 0 : record.attempts,
    record.observer,
    restoring.clean(record.failedReason),
    restoring.clean(record.rawReply),
  );
}

function insertMessage(
  restoring: Restoring,
  turn: StoredTurn,
  message: MessageRecord,
  jobId: number | null,
  keptId: number | null,
): void {
  const { db, clock, settings } = restoring.core;
  const { body } = message;
  const id = db.insert(
    `INSERT INTO pending_messages
       (id, session_id, turn_id, kind, tool_use_id, line_id, by_hook, job_id, tool, label, is_error, subagent, at, ingested_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    keptId,
    turn.sessionId,
    turn.id,
    message.kind,
    message.key,
    message.line,
    Number(message.byHook),
    jobId,
    restoring.clean(message.tool),
    restoring.clean(message.label),
    Number(message.isError),
    Number(message.subagent),
    message.at,
    clock.now(),
  );
  if (body === null) return;
  const text =
    typeof body === 'string' ? restoring.clean(body) : JSON.stringify(cleanJson(settings, body, KEEP_RESTORED));
  db.sql('INSERT INTO payloads (message_id, body) VALUES (?, ?)').run(id, text);
}
