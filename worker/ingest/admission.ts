import { findConversation, insertConversation, type StoredConversation } from '../conversations/conversations.ts';
import { messageOfLine } from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { isKeptOut, type KeptOutReason, whyKeptOut } from '../privacy/gate.ts';
import { keepAgentOut, keepLineOut, keepTurnOut, keysOf } from '../privacy/marks.ts';
import { extendPausesTo } from '../privacy/pauses.ts';
import { ensureProject, locate, type ProjectIdentity } from '../projects/projects.ts';
import { turnOf } from './turns.ts';

/** What is stored already answers with its id again. */
export type Ingested = { ok: true; id: number } | { ok: false; reason: KeptOutReason | 'machine-written' | 'empty' };

/** Where a new conversation belongs. */
interface Placement {
  project: ProjectIdentity;
  /** The top of its working tree. */
  root: string;
  /** The stored project that it would join, if that may go by another path or name. */
  joins?: number;
  /** Stores the project if need be, and gives its id. */
  projectId: () => number;
}

interface Admitted {
  at: number;
  conversation: StoredConversation;
}

/**
 * Every way in starts here. Gives the conversation of an event, stored on first sight, or the reason why the user keeps
 * it out. `place` is for an import that knows more of the project than its folder.
 */
export function admit(
  core: Core,
  origin: Origin,
  at: number,
  place?: () => Placement,
): StoredConversation | KeptOutReason {
  const { db } = core;
  const { sessionId, agent, cwd, startFolder: folder = cwd } = origin;
  const subject = { sessionId, at, keys: keysOf(origin), folders: [cwd] };
  const known = findConversation(db, sessionId);
  if (known) return whyKeptOut(core, subject) ?? known;
  const { project, root, joins, projectId } = place ? place() : placementOf(db, folder);
  const reason = whyKeptOut(core, { ...subject, project, projectId: joins, folders: [folder, cwd] });
  if (reason) return reason;
  const conversation = { ...project, sessionId, agent, folder, root, projectId: projectId() };
  insertConversation(db, conversation, at);
  return conversation;
}

function placementOf(db: Db, folder: string): Placement {
  const project = locate(folder);
  return { project, root: project.root, projectId: () => ensureProject(db, project) };
}

/** Calls `store` in a transaction, unless the event's line is stored already or its conversation is kept out. */
export function inConversation(core: Core, event: Origin, store: (admitted: Admitted) => Ingested): Ingested {
  return core.db.transaction((): Ingested => {
    const known = messageOfLine(core.db, event);
    if (known) return { ok: true, id: known };
    const at = event.at ?? core.clock.now();
    if (isKeptOut(core, { run: event })) {
      // Old history that an import passes over can be imported once the plugin is on again.
      if (event.importId === undefined || event.switchedOffSince !== 0) keepTurnOut(core.db, event);
      if (event.importId === undefined) extendPausesTo(core, at);
      return { ok: false, reason: 'switched-off' };
    }
    const conversation = admit(core, event, at);
    return typeof conversation === 'string' ? { ok: false, reason: conversation } : store({ at, conversation });
  });
}

/** The same for an event within a turn, which must not be private or fall in a pause of capture. */
export function inTurn(
  core: Core,
  event: Origin,
  store: (admitted: Admitted & { turn: StoredTurn }) => Ingested,
): Ingested {
  return inConversation(core, event, ({ at, conversation }) => {
    const turn = turnOf(core, conversation, event, at);
    return refuseInTurn(core, event, turn, at) ?? store({ at, conversation, turn });
  });
}

/** Also leaves the marks that keep the same work out when it arrives again in another guise. */
export function refuseInTurn(core: Core, event: Origin, turn: StoredTurn, at: number): Ingested | undefined {
  const reason = whyKeptOut(core, { turn, capturedAt: at });
  if (reason === 'private') keepAgentOut(core.db, event.agentId);
  // A fork may copy this line with a new time.
  if (reason === 'paused') keepLineOut(core.db, event);
  if (reason === 'paused' && event.importId === undefined) extendPausesTo(core, at);
  return reason && { ok: false, reason };
}
