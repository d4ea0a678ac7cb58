// Each refusal leaves the marks that keep the same work out when it arrives again: by the other route, in a fork's
// copy, or after the user has changed a setting.
import { mayRepeat } from '../conversations/call-keys.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Origin } from '../conversations/origin.ts';
import { endTurn, makeTurnPrivate, type StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { foldersKeptOut } from '../privacy/exclusion.ts';
import { isKeptOut, whyKeptOut, type KeptOutReason } from '../privacy/gate.ts';
import { addMark, keepAgentOut, keepLineOut, keepTitlesOut, keepTurnOut, keyOfCall } from '../privacy/marks.ts';
import { extendPausesTo } from '../privacy/pauses.ts';
import type { ToolUse } from '../tool-calls/call.ts';
import { leaveAgentWordsOut } from './agent-words.ts';
import { openTurn, turnOf } from './turns.ts';

/** An event, with what the gate needs to know of its kind. */
export interface Arrival extends Origin {
  part?: 'prompt' | 'turn-end';
  toolUseId?: string;
  use?: ToolUse;
}

export type Refused = { ok: false; reason: KeptOutReason };

/** For an event whose conversation, run or folder is kept out. */
export function keepOutForGood(core: Core, event: Arrival, reason: KeptOutReason, at: number): void {
  const { db } = core;
  const { sessionId, importId } = event;
  if (reason === 'switched-off' && importId === undefined) extendPausesTo(core, at);
  const known = findConversation(db, sessionId);
  // History that an import passes over for a setting's sake can be imported once that is changed.
  const forNow = importId !== undefined && (reason === 'excluded' ? !known : event.switchedOffSince === 0);
  if (known || !forNow) keepTitlesOut(db, sessionId);
  if (reason !== 'switched-off' && reason !== 'excluded') return;
  if (reason === 'excluded') foldersKeptOut(core).add(event.cwd);
  // The agent has only stepped into an excluded folder, and the rest of its turn may be elsewhere.
  const passing = reason === 'excluded' && known && event.part !== 'prompt' && !isKeptOut(core, { sessionId });
  if (passing) return void refuseExcludedCall(core, event, turnOf(core, known, event, at));
  if (forNow) return;
  keepTurnOut(db, event);
  // Hooks without ids belong to the latest turn, which must not be the one before this.
  if (known && event.part === 'prompt' && !event.line && !event.promptId)
    makeTurnPrivate(db, openTurn(core, known, event, at).id, reason);
}

/** For an event in a private turn, or in a pause of capture. */
export function refuseInTurn(core: Core, event: Arrival, turn: StoredTurn, at: number): Refused | undefined {
  const { db } = core;
  const reason = whyKeptOut(core, { turn, capturedAt: at });
  if (reason === 'private') keepAgentOut(db, event.agentId);
  if (reason === 'private' && event.part === 'turn-end') endTurn(db, turn.id);
  // A fork may copy this line with a new time.
  if (reason === 'paused') keepLineOut(db, event);
  // Its result may come after the pause, and only the call would show that it is a secret. A subagent may work on.
  if (reason === 'paused' && event.line && event.use && event.use.action !== 'delegate') keepCallOut(core, event);
  if (reason === 'paused' && event.importId === undefined) extendPausesTo(core, at);
  return reason && { ok: false, reason };
}

/** For a call that touches an excluded project. */
export function refuseCall(core: Core, event: Arrival, turn: StoredTurn): Refused | undefined {
  const { toolUseId, use, cwd } = event;
  if (toolUseId === undefined) return undefined;
  // Where ids repeat, the mark holds only for a result that no stored call waits for.
  const isAnother = mayRepeat(toolUseId) && (use ?? awaitsResult(core.db, turn.id, toolUseId));
  const keys = isAnother ? [] : [keyOfCall(event, toolUseId)];
  if (use && isKeptOut(core, { call: { use, cwd } })) return refuseExcludedCall(core, event, turn);
  return isKeptOut(core, { keys }) ? keepCallOut(core, event) : undefined;
}

export function refuseExcludedCall(core: Core, event: Arrival, turn: StoredTurn): Refused {
  leaveAgentWordsOut(core, turn, event);
  return keepCallOut(core, event);
}

function awaitsResult(db: Db, turnId: number, toolUseId: string): boolean {
  return Boolean(
    db.value(
      "SELECT 1 FROM pending_messages WHERE job_id IS NULL AND turn_id = ? AND kind = 'tool_use' AND instr(tool_use_id, ?) = 1",
      turnId,
      toolUseId,
    ),
  );
}

function keepCallOut({ db }: Core, event: Arrival): Refused {
  if (event.toolUseId) addMark(db, keyOfCall(event, event.toolUseId));
  keepLineOut(db, event);
  return { ok: false, reason: 'excluded' };
}
