import type { Core } from '../core/core.ts';
import { oneLine } from '../core/text.ts';
import { insertJob, sealBatches } from '../queue/batches.ts';
import { wasCapturePaused } from './capture-pause.ts';
import { cleanText } from './clean.ts';
import { admit } from './conversations.ts';
import type { Ingested, Origin } from './origin.ts';
import { insertRow, markRoute, occurrenceOf, rowOfLine } from './rows.ts';
import { turnOf } from './turns.ts';

/** Ends a turn: seals its batch and queues its summary. `text` is the agent's last reply, empty if it was cut short. */
export function ingestSummary(core: Core, event: Origin & { text: string }): Ingested {
  return core.db.transaction((): Ingested => {
    const { db } = core;
    const known = rowOfLine(db, event);
    if (known) return { ok: true, id: known };

    const at = event.at ?? core.clock.now();
    const conversation = admit(core, event, at);
    if (typeof conversation === 'string') return { ok: false, reason: conversation };
    if (wasCapturePaused(db, at)) return { ok: false, reason: 'paused' };
    const turn = turnOf(core, conversation, event, at);
    if (turn.private) return { ok: false, reason: 'private' };

    const text = cleanText(core.settings, event.text).trim();
    if (!text) {
      // Without a reply it says only that the turn is over, which counts once and only for a turn with messages.
      const last = db
        .sql<{ id: number; kind: string }>(
          "SELECT id, kind FROM pending_messages WHERE turn_id = ? AND job_id IS NOT NULL ORDER BY kind = 'turn_end' DESC, id DESC LIMIT 1",
        )
        .get(turn.id);
      if (!last) return { ok: false, reason: 'empty' };
      if (last.kind === 'turn_end') return { ok: true, id: last.id };
    }
    // Turns that were cut short all have the same text, so the turn tells them apart.
    const occurrence = occurrenceOf(db, 'turn_end', { ...event, sessionId: turn.sessionId }, text);
    if (text && occurrence.twin) {
      markRoute(db, occurrence.twin.id, event);
      return { ok: true, id: occurrence.twin.id };
    }

    sealBatches(core, turn.sessionId, turn.id);
    db.sql('UPDATE turns SET ended = 1 WHERE id = ?').run(turn.id);
    const jobId = insertJob(core, turn, event, { kind: 'summarize', at });
    return {
      ok: true,
      id: insertRow(core, turn, event, {
        kind: 'turn_end',
        key: occurrence.key,
        body: text,
        label: oneLine(text, 160),
        at,
        jobId,
      }),
    };
  });
}
