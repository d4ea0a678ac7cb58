import { findConversation, insertConversation, type StoredConversation } from '../conversations/conversations.ts';
import { messageOfLine } from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import { type StoredTurn, turnOfLine, turnOfPrompt } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { type Filed, followCall } from '../filing/follow-work.ts';
import { isKeptOut, type KeptOutReason, whyKeptOut } from '../privacy/gate.ts';
import { keepTitlesOut, keysOf } from '../privacy/marks.ts';
import { reportAccess } from '../projects/access.ts';
import { ensureProject, findProject, locateWork, type ProjectIdentity } from '../projects/projects.ts';
import {
  type Arrival,
  keepOutForGood,
  refuseCall,
  type Refused,
  refuseExcludedCall,
  refuseInTurn,
} from './refusals.ts';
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
  /** It lies outside any repository, and may hold some. */
  roams?: boolean;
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
  if (known) return whyKeptOut(core, { ...subject, project: known }) ?? known;
  const { project, root, joins, roams, projectId } = place ? place() : placementOf(core, folder, origin);
  const reason = whyKeptOut(core, { ...subject, project, projectId: joins, folders: [folder, cwd] });
  if (reason) return reason;
  const conversation = {
    ...project,
    sessionId,
    agent,
    folder,
    root,
    roams: Number(roams ?? 0),
    projectId: projectId(),
  };
  insertConversation(db, conversation, at);
  return conversation;
}

function placementOf(core: Core, folder: string, origin: Origin): Placement {
  const { db } = core;
  const project = locateWork(db, folder, origin);
  const projectId = (): number => {
    reportAccess(core, project);
    return ensureProject(db, project);
  };
  const roams = project.kind === 'folder' && statIfAny(folder) !== undefined;
  return { project, root: project.root, joins: findProject(db, project), roams, projectId };
}

/** Calls `store` in a transaction, unless the event's line is stored already or its conversation is kept out. */
export function inConversation(core: Core, event: Arrival, store: (admitted: Admitted) => Ingested): Ingested {
  return core.db.transaction((): Ingested => {
    const known = messageOfLine(core.db, event);
    if (known) return { ok: true, id: known };
    const at = event.at ?? core.clock.now();
    const conversation = whyKeptOut(core, { run: event }) ?? admit(core, event, at);
    if (typeof conversation === 'string') {
      keepOutForGood(core, event, conversation, at);
      return { ok: false, reason: conversation };
    }
    const stored = store({ at, conversation });
    if (!stored.ok && stored.reason !== 'machine-written' && stored.reason !== 'empty')
      keepTitlesOut(core.db, event.sessionId);
    return stored;
  });
}

/** The same for an event within a turn, which must not be private or fall in a pause of capture. */
export function inTurn(
  core: Core,
  event: Arrival,
  store: (admitted: Admitted & { turn: StoredTurn }) => Ingested,
): Ingested {
  return inConversation(core, event, ({ at, conversation }) => {
    const turn = turnOf(core, conversation, event, at);
    const filed = refuseInTurn(core, event, turn, at) ?? admitCall(core, event, { conversation, turn });
    return 'ok' in filed ? filed : store({ at, ...filed });
  });
}

/** Judges an event of an admitted turn by what its call touches, which may also show where the turn works. */
export function admitCall(core: Core, event: Arrival, filed: Filed): Filed | Refused {
  const refused = refuseCall(core, event, filed.turn);
  if (refused || !event.use) return refused ?? filed;
  const followed = followCall(core, filed, event.cwd, event.use);
  return followed === 'excluded' ? refuseExcludedCall(core, event, filed.turn) : followed;
}

/**
 * Asks the gate once for events that differ only in their lines, times and calls. Gives their turn if all are new and
 * none is kept out by its line or time. Otherwise it leaves no mark, and each event must be admitted alone.
 */
export function admitTogether(core: Core, events: Origin[]): Filed | undefined {
  const { db } = core;
  const [first] = events;
  const turn = first && (turnOfLine(db, first.line?.turn) ?? turnOfPrompt(db, first));
  const lines = [...new Set(events.flatMap(({ line }) => line?.id.toWellFormed() ?? []))];
  if (!turn || lines.length < events.length || events.some((event) => messageOfLine(db, event))) return undefined;
  const times = events.map(({ at = core.clock.now() }) => at);
  const [at, until] = [Math.min(...times), Math.max(...times)];
  if (isKeptOut(core, { run: { ...first, at }, until, keys: lines, turn, capturedAt: at })) return undefined;
  const conversation = admit(core, first, at);
  return typeof conversation === 'string' ? undefined : { conversation, turn };
}
