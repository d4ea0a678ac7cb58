import type { Core } from '../core/core.ts';
import { wasCapturePaused } from './capture-pause.ts';
import { admit, type StoredConversation } from './conversations.ts';
import { keepAgentOut, keepLineOut } from './kept-out.ts';
import type { Ingested, Origin } from './origin.ts';
import { rowOfLine } from './rows.ts';
import { turnOf, type StoredTurn } from './turns.ts';

interface Admitted {
  at: number;
  conversation: StoredConversation;
}

/** Calls `store` in a transaction, unless the event's line is stored already or its conversation is kept out. */
export function inConversation(core: Core, event: Origin, store: (admitted: Admitted) => Ingested): Ingested {
  return core.db.transaction((): Ingested => {
    const known = rowOfLine(core.db, event);
    if (known) return { ok: true, id: known };
    const at = event.at ?? core.clock.now();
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
    if (!turn.private) return refuseIfPaused(core, event, at) ?? store({ at, conversation, turn });
    keepAgentOut(core.db, event.agentId);
    return { ok: false, reason: 'private' };
  });
}

export function refuseIfPaused({ db }: Core, event: Origin, at: number): Ingested | undefined {
  if (!wasCapturePaused(db, at)) return undefined;
  // A fork may copy this line with a new time.
  keepLineOut(db, event);
  return { ok: false, reason: 'paused' };
}
