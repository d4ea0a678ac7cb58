import type { Action } from '../contract/activity.ts';
import { keyOfRepeatedId, mayRepeat } from '../conversations/call-keys.ts';
import { insertMessage, joinOtherHalf, noteArrival, type NewMessage } from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { joinBatch } from '../jobs/batches.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { keepAgentOut } from '../privacy/marks.ts';
import { cleanInput, cleanOutput, KEEP } from '../text/clean.ts';
import { labelOf, onlyLooks, type ToolInput, type ToolUse, withWholePaths } from '../tool-calls/call.ts';
import { sourceOfInput, sourceOfOutput } from '../tool-calls/secret-source.ts';
import { inTurn, type Ingested } from './admission.ts';

export interface ToolResult {
  /** Text, or JSON where the result has no text of its own. */
  output: unknown;
  isError: boolean;
  neverRan?: boolean;
  /** The id of the subagent that the call started. */
  startedAgent?: string;
}

/** A hook gives both halves at once, and a transcript line one. */
export interface Observation extends Origin {
  toolUseId: string;
  use?: ToolUse;
  result?: ToolResult;
}

const LEFT_OUT = '[Output left out: it shows files of an excluded project]';

interface Half {
  id: number;
  kind: 'tool_use' | 'tool_result';
  action: Action | null;
  size: number;
  /** A `tool_use` half's input, as JSON. */
  input: string | null;
}
type NewHalf = Omit<NewMessage, 'key' | 'at' | 'jobId'>;

/** Stores a tool call or half of one. Once both halves are there, it is a message and joins its turn's batch. */
export function ingestObservation(core: Core, event: Observation): Ingested {
  const ingested = inTurn(core, event, ({ at, conversation, turn }) => {
    const { db } = core;
    const key = keyFor(core, event, turn, conversation.root);
    const stored = storedHalves(db, turn.sessionId, key);
    const use = stored.find(({ kind }) => kind === 'tool_use');
    const result = stored.find(({ kind }) => kind === 'tool_result');
    const repeated = (event.use && use) ?? (event.result && result);
    if (repeated) noteArrival(db, repeated.id, event);

    const halves: NewHalf[] = [];
    if (event.use && !use) halves.push(useHalf(core, event.use, event.cwd, conversation.root));
    if (event.result && !result)
      halves.push(resultHalf(core, event.result, event.use ?? (use && storedUse(use)), event.cwd));
    if (halves.length === 0) return repeated ? { ok: true, id: repeated.id } : { ok: false, reason: 'empty' };

    const paired = stored.length + halves.length === 2;
    const size = halves.reduce((sum, { body }) => sum + body.length, stored[0]?.size ?? 0);
    const jobId = paired ? joinBatch(core, turn, event, { at, size, isCall: true }) : null;
    const [id = 0] = halves.map((half) => insertMessage(core, turn, event, { ...half, key, at, jobId }));
    if (!paired) core.log.debug('half a call is waiting for its other half', { id });
    else if (stored[0]) joinOtherHalf(db, stored[0].id, turn.id, jobId);
    return { ok: true, id: use?.id ?? id };
  });
  if (!ingested.ok && ingested.reason !== 'empty' && ingested.reason !== 'paused')
    keepAgentOut(core.db, event.result?.startedAgent);
  return ingested;
}

/** A call's key is its id, unless that may stand for several calls. */
function keyFor(
  core: Core,
  { toolUseId, use, result, cwd, line }: Observation,
  turn: StoredTurn,
  root: string,
): string {
  if (!mayRepeat(toolUseId)) return toolUseId;
  const halves = { use: use && useHalf(core, use, cwd, root), result: result && resultHalf(core, result, use, cwd) };
  return keyOfRepeatedId(core.db, turn, { toolUseId, byHook: !line, ...halves });
}

function useHalf({ settings }: Core, use: ToolUse, cwd: string, root: string): NewHalf {
  const { tool, action } = use;
  const input = cleanInput(settings, withWholePaths(use.input, cwd, root), sourceOfInput(use));
  return { kind: 'tool_use', tool, action, label: labelOf({ tool, action, input }, root), body: JSON.stringify(input) };
}

function resultHalf(
  core: Core,
  { output, isError, neverRan }: ToolResult,
  call: Pick<ToolUse, 'action' | 'input'> | undefined,
  cwd: string,
): NewHalf {
  const listsExcluded = call?.action !== 'read' && isKeptOut(core, { output: { output, cwd } });
  const keep = !isError && onlyLooks(call?.action ?? null) ? KEEP.read : KEEP.output;
  const body = listsExcluded ? LEFT_OUT : cleanOutput(core.settings, output, keep, call && sourceOfOutput(call));
  return { kind: 'tool_result', isError, neverRan, body };
}

function storedUse({ action, input }: Half): Pick<ToolUse, 'action' | 'input'> {
  return { action: action ?? 'other', input: JSON.parse(input ?? '{}') as ToolInput };
}

function storedHalves(db: Db, sessionId: string, toolUseId: string): Half[] {
  return db
    .sql<Half>(
      `SELECT id, kind, action, coalesce(octet_length(body), 0) AS size, iif(kind = 'tool_use', body, NULL) AS input
       FROM pending_messages LEFT JOIN payloads ON message_id = id
       WHERE session_id = ? AND tool_use_id = ? AND kind BETWEEN 'tool_result' AND 'tool_use'`,
    )
    .all(sessionId, toolUseId);
}
