import type { Evidence, Message, MessageDetail } from '../contract/activity.ts';
import { callById } from '../conversations/calls.ts';
import type { Db } from '../db/db.ts';
import { briefsWhere } from '../memory/read.ts';
import { diffOf } from '../tool-calls/diff.ts';

/** How much of a memory's evidence is shown: its latest sources, and the most telling messages of those. */
const MOST = { sources: 5, messages: 60 };

/** The messages that fit a clause. A call is listed as its tool_use row. */
export function messagesWhere(db: Db, clause: string, ...parameters: unknown[]): (Message & { sessionId: string })[] {
  return db
    .sql<Message & { sessionId: string }>(
      `SELECT id, session_id AS sessionId, kind, tool, action, label, at, (
         SELECT is_error FROM pending_messages WHERE session_id = message.session_id AND tool_use_id = message.tool_use_id AND kind = 'tool_result'
       ) AS isError
       FROM pending_messages message WHERE kind <> 'tool_result' AND ${clause}`,
    )
    .all(...parameters)
    .map((row) => ({ ...row, isError: Boolean(row.isError) }));
}

export function evidenceWhere(db: Db, clause: string, ...parameters: unknown[]): Evidence[] {
  return messagesWhere(db, clause, ...parameters).map((message) => {
    const call = message.kind === 'tool_use' ? callById(db, message.id) : undefined;
    if (call)
      return {
        ...message,
        text: call.output || null,
        input: JSON.stringify(call.input, null, 2),
        diff: diffOf(call) || null,
      };
    return {
      ...message,
      text: db.value<string>('SELECT body FROM payloads WHERE message_id = ?', message.id) ?? null,
      input: null,
      diff: null,
    };
  });
}

export function evidenceById(db: Db, messageId: number): Evidence | undefined {
  return evidenceWhere(db, 'id = ?', messageId)[0];
}

/** The messages of the memory's jobs, with the prompts and replies of their turns. */
export function evidenceOfMemory(db: Db, memoryId: number): Evidence[] {
  return evidenceWhere(
    db,
    `id IN (
       SELECT cited.id FROM (SELECT job_id FROM memory_sources WHERE memory_id = ? ORDER BY job_id DESC LIMIT ${MOST.sources}) source
       CROSS JOIN jobs ON jobs.id = source.job_id CROSS JOIN jobs sibling ON sibling.turn_id = jobs.turn_id
       CROSS JOIN pending_messages cited ON cited.job_id = sibling.id
       WHERE cited.kind <> 'tool_result'
         AND (cited.job_id = jobs.id OR jobs.kind = 'summarize' OR cited.kind IN ('prompt', 'turn_end'))
       ORDER BY cited.kind = 'tool_use', cited.action IN ('read', 'search'), cited.id DESC LIMIT ${MOST.messages}
     ) ORDER BY id`,
    memoryId,
  );
}

export function messageDetail(db: Db, messageId: number): MessageDetail | null {
  const evidence = evidenceById(db, messageId);
  const job = db
    .sql<Omit<MessageDetail, keyof Evidence | 'memories'>>(
      `SELECT id AS jobId, turn_id AS turnId, status, observer, failed_reason AS failedReason, raw_reply AS rawReply
       FROM jobs WHERE id = (SELECT job_id FROM pending_messages WHERE id = ?)`,
    )
    .get(messageId);
  if (!evidence || !job) return null;
  return {
    ...evidence,
    ...job,
    memories: briefsWhere(db, 'id IN (SELECT memory_id FROM memory_sources WHERE job_id = ?)', job.jobId),
  };
}
