import { actionOf, labelOf } from '../calls/call.ts';
import type { Core } from '../core/core.ts';
import { isRecord } from '../core/json.ts';
import type { Db } from '../db/db.ts';
import { joinBatch } from '../queue/batches.ts';
import { inTurn } from './admission.ts';
import { cleanInput, KEEP } from './clean.ts';
import { keepAgentOut } from './kept-out.ts';
import type { Ingested, Origin } from './origin.ts';
import { outputOf } from './output.ts';
import { insertRow, markRoute, type NewRow } from './rows.ts';

/** A hook gives both halves at once, and a transcript line one. */
export interface Observation extends Origin {
  toolUseId: string;
  use?: { tool: string; input: unknown };
  result?: { response: unknown; isError: boolean };
}

interface Half {
  id: number;
  kind: 'tool_use' | 'tool_result';
  tool: string | null;
  size: number;
}
type NewHalf = Omit<NewRow, 'key' | 'at' | 'jobId'>;

/** Stores a tool call or half of one. Once both halves are there, it is a message and joins its turn's batch. */
export function ingestObservation(core: Core, event: Observation): Ingested {
  const ingested = inTurn(core, event, ({ at, conversation, turn }) => {
    const { db, settings } = core;
    const stored = storedHalves(db, turn.sessionId, event.toolUseId);
    const use = stored.find(({ kind }) => kind === 'tool_use');
    const result = stored.find(({ kind }) => kind === 'tool_result');
    const repeated = (event.use && use) ?? (event.result && result);
    if (repeated) markRoute(db, repeated.id, event);

    const halves: NewHalf[] = [];
    const tool = event.use?.tool ?? use?.tool ?? '';
    if (event.use && !use) {
      const input = cleanInput(settings, event.use.input);
      halves.push({
        kind: 'tool_use',
        tool,
        label: labelOf({ tool, input }, conversation.root),
        body: JSON.stringify(input),
      });
    }
    if (event.result && !result) {
      const { response, isError } = event.result;
      const merelyRead = !isError && ['read', 'search'].includes(actionOf(tool));
      halves.push({
        kind: 'tool_result',
        isError,
        body: outputOf(settings, response, merelyRead ? KEEP.read : KEEP.output),
      });
    }
    if (halves.length === 0) return repeated ? { ok: true, id: repeated.id } : { ok: false, reason: 'empty' };

    const paired = stored.length + halves.length === 2;
    const size = halves.reduce((sum, { body }) => sum + body.length, stored[0]?.size ?? 0);
    const jobId = paired ? joinBatch(core, turn, event, { at, size, isCall: true }) : null;
    const [id = 0] = halves.map((half) => insertRow(core, turn, event, { ...half, key: event.toolUseId, at, jobId }));
    if (!paired) core.log.debug('half a call is waiting for its other half', { id });
    else if (stored[0])
      db.sql('UPDATE pending_messages SET job_id = ?, turn_id = ? WHERE id = ?').run(jobId, turn.id, stored[0].id);
    return { ok: true, id: use?.id ?? id };
  });
  // The call that starts a subagent names it.
  if (!ingested.ok && ingested.reason === 'private' && isRecord(event.result?.response))
    keepAgentOut(core.db, event.result.response.agentId);
  return ingested;
}

function storedHalves(db: Db, sessionId: string, toolUseId: string): Half[] {
  return db
    .sql<Half>(
      `SELECT id, kind, tool, coalesce(octet_length(body), 0) AS size
       FROM pending_messages LEFT JOIN payloads ON message_id = id
       WHERE session_id = ? AND tool_use_id = ? AND kind BETWEEN 'tool_result' AND 'tool_use'`,
    )
    .all(sessionId, toolUseId);
}
