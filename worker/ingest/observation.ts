import type { Action } from '../contract/activity.ts';
import { isWordsOnly, sawExcluded, WORDS_LEFT_OUT } from '../conversations/agent-words.ts';
import { keyOfRepeatedId, mayRepeat } from '../conversations/call-keys.ts';
import {
  type Arrived,
  insertMessages,
  joinOtherHalf,
  noteArrival,
  noteRemark,
  type NewMessage,
} from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { joinBatches, type Joining } from '../jobs/batches.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { keepAgentOut } from '../privacy/marks.ts';
import { cleanText } from '../text/clean.ts';
import { labelOf, type ToolInput, type ToolUse, withWholePaths } from '../tool-calls/call.ts';
import { admitCall, admitTogether, inTurn, type Ingested } from './admission.ts';
import { leaveAgentWordsOut } from './agent-words.ts';
import { cleanResult, cleanUse, type ToolResult } from './clean-call.ts';

export type { ToolResult };

/** A hook gives both halves at once, and a transcript line one. */
export interface Observation extends Origin {
  toolUseId: string;
  use?: ToolUse;
  result?: ToolResult;
  /** What has been through clean-call.ts already. */
  cleaned?: { input?: ToolInput; output?: string; remark?: string };
}

const LEFT_OUT = '[Output left out: it shows files of an excluded project]';

/** An event that the gate has let through, and the top of its working tree. */
interface Admitted {
  event: Observation;
  at: number;
  root: string;
}

/** Half a call, which has an `id` if it is stored, and else a `row` that is about to be. */
interface Half {
  id?: number;
  row?: NewMessage;
  action?: Action | null;
  size: number;
  /** A `tool_use` half's input, as JSON. */
  input?: string | null;
}
type Call = Partial<Record<'tool_use' | 'tool_result', Half>>;

/** Stores a tool call or half of one. Once both halves are there, it is a message and joins its turn's batch. */
export function ingestObservation(core: Core, event: Observation): Ingested {
  const ingested = inTurn(core, event, ({ at, conversation: { root }, turn }) => {
    const [call] = storeCalls(core, turn, [{ event, at, root }], sawExcluded(core.db, turn.id));
    const id = call?.tool_use?.id ?? call?.tool_result?.id;
    return id ? { ok: true, id } : { ok: false, reason: 'empty' };
  });
  if (ingested.ok) noteRemark(core.db, ingested.id, event.cleaned?.remark ?? '');
  else if (!['empty', 'paused', 'held'].includes(ingested.reason)) keepAgentOut(core.db, event.result?.startedAgent);
  return ingested;
}

/**
 * The same for a stretch of a transcript, whose events differ only in their lines, times and calls. It ends as storing
 * them one by one would, and takes a few statements unless something sets one of them apart. Call it in a transaction.
 */
export function ingestObservations(core: Core, events: Observation[]): void {
  const halves = new Set(events.map(({ toolUseId, use }) => `${Boolean(use)} ${toolUseId.toWellFormed()}`));
  const areDistinct = halves.size === events.length && !events.some(({ toolUseId }) => mayRepeat(toolUseId));
  let filed = areDistinct ? admitTogether(core, events) : undefined;
  if (!filed) return events.forEach((event) => ingestObservation(core, event));
  const admitted: Admitted[] = [];
  let wordsOut = sawExcluded(core.db, filed.turn.id);
  for (const event of events) {
    const outcome = admitCall(core, event, filed);
    if ('ok' in outcome) {
      storeCalls(core, filed.turn, admitted.splice(0), wordsOut);
      // By itself it is refused again, and leaves all the marks of a refusal.
      ingestObservation(core, event);
      wordsOut = sawExcluded(core.db, filed.turn.id);
    } else admitted.push({ event, at: event.at ?? core.clock.now(), root: (filed = outcome).conversation.root });
  }
  storeCalls(core, filed.turn, admitted, wordsOut);
}

/** Writes the halves that are new, and gives the calls that they belong to. `wordsOut` if the agent has seen an excluded project. */
function storeCalls(core: Core, turn: StoredTurn, admitted: Admitted[], wordsOut: boolean): Call[] {
  const { db } = core;
  const calls = new Map<string, Call>();
  const fresh: { half: Half; arrived: Arrived }[] = [];
  const paired: (Joining & { halves: Half[] })[] = [];

  for (const one of admitted) {
    const { event } = one;
    const key = keyFor(core, turn, one);
    const call = calls.get(key) ?? storedCall(db, turn.sessionId, key);
    calls.set(key, call);
    const wasWhole = call.tool_use && call.tool_result;
    const repeated = (event.use && call.tool_use) ?? (event.result && call.tool_result);
    if (repeated?.id) {
      noteArrival(db, repeated.id, event);
      noteRemark(db, repeated.id, event.cleaned?.remark ?? '');
    }
    const add = (row: NewMessage): Half => {
      const half = { row, action: row.action, size: Buffer.byteLength(row.body), input: row.body };
      fresh.push({ half, arrived: [event, row] });
      return half;
    };
    if (event.use && !call.tool_use) {
      const row = useRow(core, one, event.use, key);
      if (!wordsOut) row.remark = event.cleaned?.remark;
      call.tool_use = add(wordsOut && isWordsOnly(row.action) ? { ...row, label: WORDS_LEFT_OUT, body: '{}' } : row);
    }
    if (event.result && !call.tool_result) {
      const row = resultRow(core, one, event.result, key, call.tool_use);
      if (row.body === LEFT_OUT) {
        leaveAgentWordsOut(core, turn, event);
        wordsOut = true;
      }
      call.tool_result = add(wordsOut && isWordsOnly(call.tool_use?.action) ? { ...row, body: WORDS_LEFT_OUT } : row);
    }
    const { tool_use: use, tool_result: result } = call;
    if (use && result && !wasWhole)
      paired.push({ at: one.at, size: use.size + result.size, isCall: true, halves: [use, result] });
  }

  for (const [index, jobId] of joinBatches(core, turn, admitted[0]?.event ?? {}, paired).entries())
    for (const { id = 0, row } of paired[index]?.halves ?? [])
      if (row) row.jobId = jobId;
      else joinOtherHalf(db, id, turn.id, jobId);
  const rows = fresh.map(({ arrived }) => arrived);
  const ids = rows.length > 0 ? insertMessages(core, turn, rows) : [];
  for (const [index, { half }] of fresh.entries()) {
    half.id = ids[index];
    if (!half.row?.jobId) core.log.debug('half a call is waiting for its other half', { id: half.id ?? 0 });
  }
  return [...calls.values()];
}

/** A call's key is its id, unless that may stand for several calls. */
function keyFor(core: Core, turn: StoredTurn, admitted: Admitted): string {
  const { toolUseId, use, result, line } = admitted.event;
  if (!mayRepeat(toolUseId)) return toolUseId.toWellFormed();
  return keyOfRepeatedId(core.db, turn, {
    toolUseId,
    byHook: !line,
    use: use && useRow(core, admitted, use, toolUseId),
    result: result && resultRow(core, admitted, result, toolUseId),
  });
}

function useRow(
  { settings }: Core,
  { event: { cleaned, cwd }, at, root }: Admitted,
  use: ToolUse,
  key: string,
): NewMessage {
  const { tool, action } = use;
  const input = withWholePaths(cleaned?.input ?? cleanUse(settings, use), cwd, root, (path) =>
    cleanText(settings, path),
  );
  const label = labelOf({ tool, action, input }, root);
  return {
    kind: 'tool_use',
    key,
    at,
    jobId: null,
    tool,
    action,
    label,
    body: JSON.stringify(input),
  };
}

function resultRow(
  core: Core,
  { event: { use, cleaned, cwd }, at }: Admitted,
  result: ToolResult,
  key: string,
  other?: Half,
): NewMessage {
  const { output, isError, neverRan } = result;
  const of = excludesAnything(core) ? (use ?? (other && useOf(other))) : undefined;
  const listsExcluded = of?.action !== 'read' && isKeptOut(core, { output: { output, cwd, of } });
  const body = listsExcluded
    ? LEFT_OUT
    : (cleaned?.output ?? cleanResult(core.settings, result, use ?? (other && useOf(other))));
  return { kind: 'tool_result', key, at, jobId: null, isError, neverRan, body };
}

function useOf({ action, input }: Half): Pick<ToolUse, 'action' | 'input'> {
  return { action: action ?? 'other', input: JSON.parse(input ?? '{}') as ToolInput };
}

function storedCall(db: Db, sessionId: string, key: string): Call {
  const halves = db.sql<Half & { kind: keyof Call }>(
    `SELECT id, kind, action, coalesce(octet_length(body), 0) AS size, iif(kind = 'tool_use', body, NULL) AS input
     FROM pending_messages LEFT JOIN payloads ON message_id = id
     WHERE session_id = ? AND tool_use_id = ? AND kind BETWEEN 'tool_result' AND 'tool_use'`,
  );
  const call: Call = {};
  for (const half of halves.all(sessionId, key)) call[half.kind] = half;
  return call;
}
