import * as z from 'zod';
import type { MessageStatus } from '../contract/activity.ts';
import { parse } from '../contract/rpc.ts';
import { MINUTE, SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { endConversation } from '../ingest/events.ts';
import { HttpRefusal } from './exchange.ts';
import type { Exchange } from './server.ts';

const bodySchema = z.object({
  sessionId: z.string().min(1).max(512),
  timeoutMs: z
    .int()
    .min(0)
    .max(10 * MINUTE)
    .default(30 * SECOND),
});

interface TurnEnd {
  messageId: number;
  status: MessageStatus;
  failedReason: string | null;
  /** Null if the observer found nothing to say. */
  summaryId: number | null;
}

/** Seals the open turn, and holds the request until the conversation's last summary is stored, failed or late. */
export async function answerSessionEnd(core: Core, { body, response }: Exchange): Promise<object | undefined> {
  const { sessionId, timeoutMs } = parse(bodySchema, body);
  if (!(await core.db.commit(() => endConversation(core, sessionId))))
    throw new HttpRefusal(404, `There is no conversation ${sessionId}.`);

  await new Promise<void>((resolve) => {
    const finish = (): void => {
      unsubscribe();
      cancelDeadline();
      response.off('close', finish);
      resolve();
    };
    const check = (): void => {
      if (lastTurnEnd(core, sessionId)?.status !== 'pending') finish();
    };
    const unsubscribe = core.onChange(['activity'], check);
    const cancelDeadline = core.clock.after(timeoutMs, finish);
    response.on('close', finish);
    check();
  });

  if (response.closed) return undefined;
  const end = lastTurnEnd(core, sessionId);
  if (end?.status === 'pending')
    throw new HttpRefusal(504, `The summary was not stored within ${timeoutMs} ms. It stays queued.`);
  if (end?.status === 'failed') throw new HttpRefusal(502, `The summary failed: ${end.failedReason}`);
  if (end?.status === 'cancelled') throw new HttpRefusal(409, 'The summary was cancelled.');
  return { sessionId, messageId: end?.messageId ?? null, summaryId: end?.summaryId ?? null };
}

function lastTurnEnd({ db }: Core, sessionId: string): TurnEnd | undefined {
  return db
    .sql<TurnEnd>(
      `SELECT message.id AS messageId, status, failed_reason AS failedReason,
              (SELECT max(memory_id) FROM memory_sources WHERE job_id = jobs.id) AS summaryId
       FROM turns CROSS JOIN pending_messages message ON message.turn_id = turns.id AND message.kind = 'turn_end'
       JOIN jobs ON jobs.id = job_id
       WHERE turns.session_id = ? ORDER BY turns.started_at DESC, turns.id DESC, message.id DESC LIMIT 1`,
    )
    .get(sessionId);
}
