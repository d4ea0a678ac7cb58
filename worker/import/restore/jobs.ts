import { agentNamed, DEFAULT_AGENT } from '../../agents/agents.ts';
import { Refusal } from '../../contract/rpc.ts';
import { isWordsOnly, noteSawExcluded, talksOnFrom, WORDS_LEFT_OUT } from '../../conversations/agent-words.ts';
import { insertMessage, joinOtherHalf } from '../../conversations/messages.ts';
import type { StoredTurn } from '../../conversations/turns.ts';
import type { Db } from '../../db/db.ts';
import type { MessageRecord, RecordOf } from '../../export/records.ts';
import { joinBatch } from '../../jobs/batches.ts';
import { insertJob } from '../../jobs/insert.ts';
import { whyKeptOut } from '../../privacy/gate.ts';
import { keepTitlesOut, keysOfNote } from '../../privacy/marks.ts';
import { cleanJson } from '../../text/clean.ts';
import { isRecord } from '../../text/json.ts';
import { KEEP_RESTORED, type Restoring } from './restoring.ts';

const PHASES = { pending: 'queued', failed: 'failed', summarized: 'done', cancelled: 'cancelled' } as const;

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

  const forgotten = new Set(
    record.messages.filter((message) => isMessageKeptOut(restoring, turn, message)).map(({ key }) => key),
  );
  if (record.kind === 'summarize') followTalk(restoring, turn);
  // What was made of the agent's words is not restored either, and is made anew of the rest.
  const isRedone = restoring.turnsThatSawExcluded.has(turn.id);
  const found = (isRedone ? withoutAgentWords(record.messages) : record.messages)
    .filter(({ key }) => !forgotten.has(key))
    .map((message) => ({ message, stored: storedAs(db, turn, message) }));
  const lacking = found.filter(({ stored }) => !stored?.jobId);
  if (lacking.length === 0) {
    restoring.jobs.set(record.id, found[0]?.stored?.jobId ?? null);
    return;
  }

  const messages = lacking.map(({ message }) => message);
  const jobId = addJob(restoring, turn, {
    ...record,
    messages,
    ...(isRedone && { status: 'pending', rawReply: null }),
  });
  // All or none, since ids give the order of a job's messages.
  const keepIds = messages.every(({ id }) => restoring.ids.messages.keep(id));
  for (const { message, stored } of lacking) {
    if (stored) joinOtherHalf(db, stored.id, turn.id, jobId);
    else addMessage(restoring, turn, message, { id: keepIds ? message.id : null, jobId });
  }
  restoring.jobs.set(record.id, jobId);
}

function followTalk({ core: { db }, turnsThatSawExcluded }: Restoring, turn: StoredTurn): void {
  if (turnsThatSawExcluded.size === 0 || !turnsThatSawExcluded.has(talksOnFrom(db, turn.id) ?? 0)) return;
  noteSawExcluded(db, turn.id, 0);
  turnsThatSawExcluded.add(turn.id);
}

/** See conversations/agent-words.ts. */
function withoutAgentWords(messages: MessageRecord[]): MessageRecord[] {
  const wordCalls = new Set(messages.filter(({ action }) => isWordsOnly(action)).map(({ key }) => key));
  return messages.map((message) => {
    const { kind, key, body } = message;
    if (kind === 'turn_end' && body) return { ...message, body: WORDS_LEFT_OUT, label: WORDS_LEFT_OUT };
    if (!wordCalls.has(key)) return { ...message, remark: null };
    return {
      ...message,
      remark: null,
      ...(kind === 'tool_use' ? { body: {}, label: WORDS_LEFT_OUT } : { body: WORDS_LEFT_OUT }),
    };
  });
}

export function restoreHalfCall(restoring: Restoring, { message, ...record }: RecordOf<'halfCall'>): void {
  const { core, importId } = restoring;
  const turn = restoring.turns.of(record.turn);
  check([message]);
  if (!turn || isMessageKeptOut(restoring, turn, message) || storedAs(core.db, turn, message)) return;

  const other = message.kind === 'tool_use' ? 'tool_result' : 'tool_use';
  const partner = storedAs(core.db, turn, { ...message, line: null, kind: other });
  const jobId = partner ? joinBatch(core, turn, { importId }, { at: message.at, size: 0, isCall: true }) : null;
  addMessage(restoring, turn, message, { id: restoring.ids.messages.keep(message.id), jobId });
  if (partner) joinOtherHalf(core.db, partner.id, turn.id, jobId);
}

function isMessageKeptOut(restoring: Restoring, turn: StoredTurn, message: MessageRecord): boolean {
  const { core, conversations } = restoring;
  const { kind, key, line, action, body } = message;
  const cwd = conversations.get(turn.sessionId)?.folder ?? '';
  const reason = whyKeptOut(core, {
    // A section that was forgotten before the export was made has no text, and its key keeps it so.
    keys: [line, ...(kind === 'note' && typeof body === 'string' ? keysOfNote(key, body) : [])],
    call: isRecord(body) ? { use: { tool: '', action: action ?? 'other', input: body }, cwd } : undefined,
    output: kind === 'tool_result' ? { output: body, cwd } : undefined,
  });
  if (reason) keepTitlesOut(core.db, turn.sessionId);
  if (reason === 'excluded') {
    noteSawExcluded(core.db, turn.id, message.at);
    restoring.turnsThatSawExcluded.add(turn.id);
  }
  return reason !== undefined;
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

/**
 * Pending work goes to the local observer, so that it is neither lost nor billed. What had failed or was cancelled
 * is no part of this import, whose Resume would otherwise send it to the model.
 */
function addJob(restoring: Restoring, turn: StoredTurn, record: RecordOf<'job'>): number {
  const { status, messages } = record;
  const importId = status === 'pending' || status === 'summarized' ? restoring.importId : undefined;
  return insertJob(
    restoring.core,
    turn,
    { importId },
    {
      ...record,
      id: restoring.ids.jobs.keep(record.id),
      queue: status === 'pending' || record.observer === 'local' ? 'local' : 'background',
      phase: PHASES[status],
      messages: messages.filter(({ kind }) => kind !== 'tool_result').length,
      calls: messages.filter(({ kind }) => kind === 'tool_use').length,
      attempts: status === 'pending' ? 0 : record.attempts,
      failedReason: restoring.clean(record.failedReason),
      rawReply: restoring.clean(record.rawReply),
    },
  );
}

function addMessage(
  restoring: Restoring,
  turn: StoredTurn,
  message: MessageRecord,
  { id, jobId }: { id: number | null; jobId: number | null },
): void {
  const { core } = restoring;
  const { kind, line, tool, subagent, isError } = message;
  const body = isRecord(message.body)
    ? JSON.stringify(cleanJson(core.settings, message.body, KEEP_RESTORED))
    : restoring.clean(message.body ?? '');
  const agent = agentNamed(restoring.conversations.get(turn.sessionId)?.agent ?? '') ?? DEFAULT_AGENT;
  insertMessage(
    core,
    turn,
    { subagent, line: line === null ? undefined : { id: line } },
    {
      ...message,
      id,
      jobId,
      body,
      remark: restoring.clean(message.remark ?? ''),
      tool: restoring.clean(tool),
      label: restoring.clean(message.label),
      action: kind === 'tool_use' ? (message.action ?? agent.actionOf?.(tool ?? '') ?? 'other') : null,
      neverRan: message.neverRan ?? (isError && agent.neverRan?.(body)),
    },
  );
}
