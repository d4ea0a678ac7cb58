import { sawExcluded, WORDS_LEFT_OUT } from '../conversations/agent-words.ts';
import { fillInReply, insertMessage, noteArrival } from '../conversations/messages.ts';
import { adoptUnnumbered, hashOf, occurrenceOf } from '../conversations/occurrences.ts';
import type { Origin } from '../conversations/origin.ts';
import { endTurn, setBranch } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { sealBatches } from '../jobs/batches.ts';
import { insertJob } from '../jobs/insert.ts';
import { cleanText } from '../text/clean.ts';
import { oneLine } from '../text/text.ts';
import { inTurn, type Ingested } from './admission.ts';
import { leaveAgentWordsOut, mayQuoteExcluded } from './agent-words.ts';
import { branchAt } from './turns.ts';

/** Ends a turn: seals its batch and queues its summary. `text` is the agent's last reply, empty if it was cut short. */
export function ingestSummary(core: Core, event: Origin & { text: string; isClean?: boolean }): Ingested {
  return inTurn(core, { ...event, part: 'turn-end' }, ({ at, turn, conversation }) => {
    const { db } = core;
    const origin = { ...event, sessionId: turn.sessionId };
    const text = (event.isClean ? event.text : cleanText(core.settings, event.text)).trim();
    const wordsOut = mayQuoteExcluded(core, turn.id);
    // From the turn's start, since only its end shows that it was all talk.
    if (wordsOut && !sawExcluded(db, turn.id)) leaveAgentWordsOut(core, turn, { at: 0 });
    const body = text && wordsOut ? WORDS_LEFT_OUT : text;
    const label = oneLine(body, 160);
    const earlier = earlierEnd(db, turn.id);

    // Without a reply it says only that the turn is over, which counts once and only for a turn with messages.
    if (!text && earlier && (event.line || !earlier.workWentOn)) return { ok: true, id: earlier.id };
    if (!text && !db.value('SELECT 1 FROM jobs WHERE turn_id = ?', turn.id)) return { ok: false, reason: 'empty' };

    if (text) adoptUnnumbered(db, 'turn_end', origin, text);
    const { twin, key } = occurrenceOf(db, 'turn_end', origin, text);
    if (text && twin) {
      noteArrival(db, twin.id, event);
      return { ok: true, id: twin.id };
    }
    if (event.line && earlier?.awaitsReply && !earlier.workWentOn) {
      fillInReply(core, earlier.id, { key, label, body });
      noteArrival(db, earlier.id, event);
      return { ok: true, id: earlier.id };
    }

    sealBatches(core, turn.sessionId, turn.id);
    endTurn(db, turn.id);
    // The work may have moved to a new branch since the prompt.
    setBranch(db, turn.id, branchAt(conversation, event));
    const jobId = insertJob(core, turn, event, { kind: 'summarize', at });
    return { ok: true, id: insertMessage(core, turn, event, { kind: 'turn_end', key, body, label, at, jobId }) };
  });
}

interface EarlierEnd {
  id: number;
  /** It came by a hook that had no reply, which the transcript may have. */
  awaitsReply: number;
  /** It had no reply, and the agent went on working after it. */
  workWentOn: number;
}

function earlierEnd(db: Db, turnId: number): EarlierEnd | undefined {
  return db
    .sql<EarlierEnd>(
      `SELECT id, instr(tool_use_id, @empty) AND line_id IS NULL AS awaitsReply, instr(tool_use_id, @empty) AND EXISTS (
         SELECT 1 FROM jobs CROSS JOIN pending_messages call ON job_id = jobs.id
         WHERE jobs.turn_id = @turnId AND call.kind = 'tool_use' AND call.id > ending.id AND by_hook AND NOT subagent
       ) AS workWentOn
       FROM pending_messages ending WHERE turn_id = @turnId AND kind = 'turn_end' ORDER BY id DESC LIMIT 1`,
    )
    .get({ turnId, empty: hashOf('') });
}
