import type { Core } from '../core/core.ts';
import { oneLine } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { joinBatch } from '../queue/batches.ts';
import { inConversation, refuseIfPaused } from './admission.ts';
import { cleanText } from './clean.ts';
import type { Ingested, Origin } from './origin.ts';
import { adoptUnnumbered, insertRow, markRoute, occurrenceOf } from './rows.ts';
import { stripTags } from './strip-tags.ts';
import { linkOpeningLine, makePrivate, openTurn, turnOfLine, type StoredTurn } from './turns.ts';

const MACHINE_WRITTEN =
  /^\s*(?:<(?:task-notification|command-name|command-message|local-command-|bash-(?:input|stdout|stderr)|ide_|teammate-message|environment_context|user_instructions)|\[Request interrupted|Caveat: The messages below)/;

/** Text in the user's role that the agent's harness wrote. */
export function isMachineWritten(text: string): boolean {
  return MACHINE_WRITTEN.test(text);
}

/** Stores a prompt. One that is private, machine-written or typed during Pause capture still opens its turn. */
export function ingestPrompt(core: Core, event: Origin & { text: string; byMachine?: boolean }): Ingested {
  return inConversation(core, event, ({ at, conversation }) => {
    const { db } = core;
    const text = cleanText(core.settings, event.text).trim();
    // A fork's copy of a prompt is counted, and stored, in the original's conversation.
    const counted = {
      ...event,
      sessionId: turnOfLine(db, event.line?.turn ?? event.line?.id)?.sessionId ?? event.sessionId,
    };
    adoptUnnumbered(db, 'prompt', counted, text);
    const occurrence = occurrenceOf(db, 'prompt', counted, text);
    if (occurrence.twin) {
      markRoute(db, occurrence.twin.id, event);
      linkOpeningLine(db, occurrence.twin.turnId, event);
      return { ok: true, id: occurrence.twin.id };
    }

    const turn = openTurn(core, conversation, event, at);
    if (turn.private) return { ok: false, reason: 'private' };
    const opens = event.line ? !event.line.turn : !hasMessages(db, turn);
    if ((!text && stripTags(event.text).counts.private) || (opens && reportsPrivateTask(db, turn, text))) {
      makePrivate(core, turn.id, opens);
      return { ok: false, reason: 'private' };
    }
    if (event.byMachine || isMachineWritten(text)) return { ok: false, reason: 'machine-written' };
    const paused = refuseIfPaused(core, event, at);
    if (paused) return paused;
    if (!text) return { ok: false, reason: 'empty' };

    const label = oneLine(text, 160);
    db.sql("UPDATE conversations SET title = ? WHERE session_id = ? AND title = ''").run(label, turn.sessionId);
    const jobId = joinBatch(core, turn, event, { at, size: text.length, isCall: false });
    return {
      ok: true,
      id: insertRow(core, turn, event, { kind: 'prompt', key: occurrence.key, body: text, label, at, jobId }),
    };
  });
}

function hasMessages(db: Db, turn: StoredTurn): boolean {
  return Boolean(db.value('SELECT 1 FROM jobs WHERE turn_id = ?', turn.id));
}

/** A background task reports in a turn of its own. If the call that started it was kept out, so is that turn. */
function reportsPrivateTask(db: Db, { sessionId }: StoredTurn, text: string): boolean {
  if (!text.startsWith('<task-notification>')) return false;
  return Boolean(
    db.value(
      `SELECT EXISTS (SELECT 1 FROM turns WHERE session_id = @sessionId AND private)
       AND NOT EXISTS (SELECT 1 FROM pending_messages WHERE session_id = @sessionId AND tool_use_id = @call)`,
      { sessionId, call: /<tool-use-id>([^<]*)/.exec(text)?.[1] ?? '' },
    ),
  );
}
