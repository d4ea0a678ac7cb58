import { findConversation } from '../conversations/conversations.ts';
import { holdTurn, releaseIfWanted } from '../conversations/held-turns.ts';
import { insertMessage, noteArrival } from '../conversations/messages.ts';
import { adoptUnnumbered, occurrenceOf } from '../conversations/occurrences.ts';
import type { Origin } from '../conversations/origin.ts';
import { hangTurnOn } from '../conversations/rewinds.ts';
import { titleIfUntitled } from '../conversations/titles.ts';
import { linkOpeningLine, makeTurnPrivate, turnOfLine, type StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { followPrompt } from '../filing/follow-work.ts';
import { joinBatch } from '../jobs/batches.ts';
import { keepStatedRules } from '../memory/rules.ts';
import { keepSessionOut } from '../privacy/marks.ts';
import { cleanText } from '../text/clean.ts';
import { stripTags } from '../text/strip-tags.ts';
import { oneLine } from '../text/text.ts';
import { inConversation, type Ingested } from './admission.ts';
import { refuseInTurn } from './refusals.ts';
import { ingestReport } from './report.ts';
import { emptyTurn, openTurn } from './turns.ts';

export interface Prompting {
  text: string;
  /** The text, if it has been through `cleanText` already. */
  cleaned?: string;
  /** The agent's own program wrote it in the user's role, as it does for a slash command's output. */
  byMachine?: boolean;
  /** Another memory tool wrote it, to have a model observe some other conversation. */
  byObserver?: boolean;
  /** It stands for a damaged line that may have been a private prompt. */
  lost?: boolean;
  /** Cairn may have been switched off for the turn that it opens, which is then held out. */
  mayHaveBeenOff?: boolean;
  /** It is the report of a background task, which this call started. */
  reportsCall?: string;
  /** What that task says, if it is a subagent. */
  report?: string;
  /** A script or another agent sent it. It is stored and can be found, but is never taken for the user's word. */
  untyped?: boolean;
  /** The transcript line that it hangs on, where the agent keeps a tree of lines. */
  parentLine?: string;
}

/** Stores a prompt. One that is private, machine-written or typed during Pause capture still opens its turn. */
export function ingestPrompt(core: Core, event: Origin & Prompting): Ingested {
  if (event.byObserver && !findConversation(core.db, event.sessionId)) keepSessionOut(core.db, event.sessionId);
  return inConversation(core, { ...event, part: 'prompt' }, ({ at, conversation }) => {
    const { db } = core;
    const text = (event.cleaned ?? cleanText(core.settings, event.text)).trim();
    // A fork's copy of a prompt is counted, and stored, in the original's conversation.
    const counted = {
      ...event,
      sessionId: turnOfLine(db, event.line?.turn ?? event.line?.id)?.sessionId ?? event.sessionId,
    };
    adoptUnnumbered(db, 'prompt', counted, text);
    const occurrence = occurrenceOf(db, 'prompt', counted, text);
    if (occurrence.twin) {
      noteArrival(db, occurrence.twin.id, event);
      linkOpeningLine(db, occurrence.twin.turnId, event);
      if (event.parentLine) hangTurnOn(db, occurrence.twin.turnId, event.parentLine);
      return { ok: true, id: occurrence.twin.id };
    }

    if (event.line) releaseIfWanted(db, event.sessionId, event.line.id);
    const turn = openTurn(core, conversation, event, at);
    if (event.parentLine) hangTurnOn(db, turn.id, event.parentLine);
    if (turn.private) return { ok: false, reason: 'private' };
    const opens = event.line ? !event.line.turn : !hasMessages(db, turn);
    const isPrivate = event.lost || event.byObserver || isWhollyPrivate(event.text);
    if (event.mayHaveBeenOff && !isPrivate) {
      holdTurn(db, turn.id);
      core.changed('activity');
      return { ok: false, reason: 'held' };
    }
    if (isPrivate || (opens && reportsPrivateTask(db, turn, event))) {
      makeTurnPrivate(db, turn.id, event.lost ? 'damaged' : 'private');
      if (opens) emptyTurn(core, turn.id);
      return { ok: false, reason: 'private' };
    }
    // A transcript that is read again must not bring back words that the user has since forgotten.
    if (event.reportsCall && event.report && !(event.line && hasMessages(db, turn)))
      ingestReport(core, turn, event, event.reportsCall, event.report, at);
    if (event.byMachine) return { ok: false, reason: 'machine-written' };
    const paused = refuseInTurn(core, event, turn, at);
    if (paused) return paused;
    if (!text) return { ok: false, reason: 'empty' };

    const label = oneLine(text, 160);
    titleIfUntitled(db, turn.sessionId, label);
    const { turn: filed } = followPrompt(core, { conversation, turn }, text);
    const jobId = joinBatch(core, filed, event, { at, size: text.length, isCall: false });
    const { untyped } = event;
    const id = insertMessage(core, turn, event, {
      kind: 'prompt',
      key: occurrence.key,
      body: text,
      label,
      at,
      jobId,
      untyped,
    });
    if (!untyped) keepStatedRules(core, filed, { text, at, jobId });
    return { ok: true, id };
  });
}

/** What an agent puts in a prompt for an image, a pasted text or an editor's state; a slash command; an attached file. */
const NOT_WORDS =
  /\[(?:Image|Pasted|File|Attach)[^\][\n]{0,300}\]|<\/?image\b[^<>]{0,300}>|^\s*\/[\w:-]+(?=\s|$)|(?<!\S)@(?:"[^"\n]{0,300}"|\S+)|<(ide_\w+)>[^]*?(?:<\/\1>|$)/gi;

/** Whether the user put all of their words in a private element. */
export function isWhollyPrivate(text: string): boolean {
  const { stripped, counts } = stripTags(text);
  return Boolean(counts.private) && !/[\p{L}\p{N}]/u.test(stripped.replace(NOT_WORDS, ''));
}

function hasMessages(db: Db, turn: StoredTurn): boolean {
  return Boolean(db.value('SELECT 1 FROM jobs WHERE turn_id = ?', turn.id));
}

/** A background task reports in a turn of its own. If the call that started it was kept out, so is that turn. */
function reportsPrivateTask(db: Db, { sessionId }: StoredTurn, { reportsCall }: Prompting): boolean {
  if (reportsCall === undefined) return false;
  return Boolean(
    db.value(
      `SELECT EXISTS (SELECT 1 FROM turns WHERE session_id = @sessionId AND private)
       AND NOT EXISTS (SELECT 1 FROM pending_messages WHERE session_id = @sessionId AND tool_use_id = @reportsCall)`,
      { sessionId, reportsCall },
    ),
  );
}
