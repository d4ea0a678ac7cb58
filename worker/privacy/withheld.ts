// What was stored before its project or folder was excluded reaches no agent and no model.
import type { Action } from '../contract/activity.ts';
import { isWordsOnly, talksOnFrom } from '../conversations/agent-words.ts';
import { callById, callsOfTurn } from '../conversations/calls.ts';
import type { Core } from '../core/core.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { keyOf } from '../text/text.ts';
import type { ToolCall } from '../tool-calls/call.ts';
import { excludesAnything } from './exclusion.ts';
import { isKeptOut } from './gate.ts';

/** A turn is judged by this many of its last calls. */
const MOST_CALLS = 2000;

const ENTRIES = 'hash of the exclusions';
const LAST_TURN = 'last turn before the exclusions';

/** For each version of the setting, by turn. A call that arrives under it cannot change the answer. */
const verdicts = new WeakMap<string[], Map<number, boolean>>();

/** The call's paths are relative to `cwd`. */
export function isCallWithheld(core: Core, use: ToolCall, cwd: string): boolean {
  return isKeptOut(core, {
    call: { use, cwd },
    output: use.action === 'read' ? undefined : { output: use.output, cwd, of: use },
  });
}

export function isMessageWithheld(core: Core, { id, sessionId }: { id: number; sessionId: string | null }): boolean {
  if (isKeptOut(core, { sessionId })) return true;
  if (!excludesAnything(core)) return false;
  const message = core.db
    .sql<{ turnId: number; kind: string; action: Action | null; filedUnder: number | null }>(
      `SELECT turn_id AS turnId, kind, action, filed_project AS filedUnder
       FROM pending_messages message CROSS JOIN turns ON turns.id = turn_id WHERE message.id = ?`,
    )
    .get(id);
  if (!message) return false;
  // Its turn may have worked in another project than its conversation does now.
  if (message.filedUnder !== null && isKeptOut(core, { projectId: message.filedUnder })) return true;
  if (message.kind === 'turn_end' || isWordsOnly(message.action)) return touchedExcluded(core, message.turnId);
  const call = callById(core.db, id);
  return call !== undefined && isCallWithheld(core, call, rootOf(core, message.turnId));
}

/** Whether a stored call of the turn is withheld, or of the turn that it talks on from. The agent's own words in it are then withheld too. */
export function touchedExcluded(core: Core, turnId: number): boolean {
  const { db, settings } = core;
  if (!excludesAnything(core)) return false;
  if (readNumber(db, ENTRIES) === hashOfEntries(core) && turnId > (readNumber(db, LAST_TURN) ?? 0)) return false;
  const known = verdicts.get(settings.excludedProjects) ?? new Map<number, boolean>();
  verdicts.set(settings.excludedProjects, known);
  if (!known.has(turnId)) {
    const root = rootOf(core, turnId);
    const touched = callsOfTurn(db, turnId, MOST_CALLS).some((call) => isCallWithheld(core, call, root));
    const before = touched ? undefined : talksOnFrom(db, turnId);
    known.set(turnId, before === undefined ? touched : touchedExcluded(core, before));
  }
  return known.get(turnId) ?? false;
}

/** Notes each change of the exclusions. Turns that begin after it pass the gate on their way in, and need no second look. */
export function followExclusions(core: Core): () => void {
  const { db } = core;
  const note = (): void => {
    if (readNumber(db, ENTRIES) === hashOfEntries(core)) return;
    db.transaction(() => {
      writeNumber(db, ENTRIES, hashOfEntries(core));
      writeNumber(db, LAST_TURN, db.value<number>('SELECT max(id) FROM turns') ?? 0);
    });
  };
  core.unattended(note);
  return core.onChange(['settings'], note);
}

function hashOfEntries({ settings }: Core): number {
  return Buffer.from(keyOf(settings.excludedProjects.join('\n')), 'base64url').readUIntBE(0, 6);
}

function rootOf({ db }: Core, turnId: number): string {
  const root = 'SELECT coalesce(filed_root, root) FROM turns JOIN conversations USING (session_id) WHERE id = ?';
  return db.value<string>(root, turnId) ?? '';
}
