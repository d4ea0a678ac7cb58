import { errorLines } from '../calls/errors.ts';
import { callById } from '../calls/stored.ts';
import type { Core } from '../core/core.ts';
import { oneLine } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { standingPicks } from './at-start.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedReader } from './reader.ts';
import type { Item } from './render.ts';

/** How many of the conversation's latest commands and prompts are looked through, and how many lines each list gets. */
const LOOKED_AT = 400;
const MOST = 8;

/** Commands that only look around. That one worked says nothing, and that one found nothing is no dead end. */
const LOOKS_AROUND =
  /^(?:cd \S+ && )?(?:ls|cat|cd|pwd|head|tail|wc|grep|rg|find|sed -n|git (?:status|diff|log|show))(?: [^;&]*)?$/;

const CORRECTS =
  /(?:^|[.!?]\s+)(?:no[,.!:]|nope|not |wrong|stop\b|wait\b|actually\b|please (?:don['’]t|do not|stop)|that['’]s (?:not|wrong)|undo\b|revert\b|i (?:said|meant|told you))|\b(?:don['’]t|do not|never|always|instead)\b/i;

interface Command {
  id: number;
  resultId: number;
  label: string;
  failed: number;
}

/** What a summary of the conversation tends to lose. */
export function* compactionItems(core: Core, reader: PlacedReader): Generator<Item> {
  const { db } = core;
  const commands = lastRuns(db, reader.sessionId);
  yield* first(MOST, corrections(db, reader.sessionId));
  for (const command of commands.filter(({ failed }) => failed).slice(0, MOST)) yield deadEnd(db, command);
  for (const { id, label } of commands.filter(({ failed }) => !failed).slice(0, MOST))
    yield {
      heading: 'Commands that worked in this conversation',
      text: `\`${label}\` worked`,
      why: 'It worked',
      messageIds: [id],
    };

  const learned = db
    .values<number>(
      `SELECT id FROM memories WHERE session_id = ? AND current AND type IN ('gotcha', 'preference', 'decision', 'bugfix')
       ORDER BY id DESC LIMIT ?`,
      reader.sessionId,
      2 * MOST,
    )
    .map((id) => ({ id, heading: 'Learned in this conversation', why: 'Learned before the compaction' }));
  yield* memoryItems(core, reader.root, [...standingPicks(db, reader), ...learned]);
}

/** The last run of each command, latest first. Those that once failed lead, as they took effort to get right. */
function lastRuns(db: Db, sessionId: string): Command[] {
  const runs = db
    .sql<Command>(
      `SELECT call.id, result.id AS resultId, call.label, result.is_error AS failed
       FROM turns CROSS JOIN pending_messages call ON call.turn_id = turns.id AND call.kind = 'tool_use'
       CROSS JOIN pending_messages result
         ON result.session_id = call.session_id AND result.tool_use_id = call.tool_use_id AND result.kind = 'tool_result'
       WHERE turns.session_id = ? AND call.tool IN ('Bash', 'PowerShell')
         AND EXISTS (SELECT 1 FROM payloads WHERE message_id = call.id)
       ORDER BY turns.started_at DESC, turns.id DESC, call.id DESC LIMIT ?`,
    )
    .all(sessionId, LOOKED_AT);
  return [...Map.groupBy(runs, ({ label }) => label).values()]
    .sort((a, b) => Number(b.some(({ failed }) => failed)) - Number(a.some(({ failed }) => failed)))
    .flatMap(([last]) => (last && !LOOKS_AROUND.test(last.label) ? last : []));
}

function deadEnd(db: Db, { id, resultId, label }: Command): Item {
  const output = callById(db, id)?.output ?? '';
  const reason = oneLine(errorLines(output)[0] ?? output, 160);
  return {
    heading: 'Commands that failed when last run in this conversation',
    text: `\`${label}\` failed${reason && `: ${reason}`}`,
    why: 'It failed',
    messageIds: output ? [id, resultId] : [id],
  };
}

function* corrections(db: Db, sessionId: string): Generator<Item> {
  const prompts = db
    .sql<{ id: number; text: string }>(
      `SELECT prompt.id, substr(body, 1, 1000) AS text
       FROM turns CROSS JOIN pending_messages prompt ON turn_id = turns.id AND kind = 'prompt'
       CROSS JOIN payloads ON message_id = prompt.id
       WHERE turns.session_id = ? ORDER BY started_at DESC, turns.id DESC, prompt.id DESC LIMIT ?`,
    )
    .all(sessionId, LOOKED_AT);
  for (const { id, text } of prompts) {
    if (!CORRECTS.test(oneLine(text, 200))) continue;
    const quote = (length: number): string => `“${oneLine(text, length)}”`;
    const heading = 'What the user corrected in this conversation, latest first';
    yield { heading, text: quote(240), longer: quote(600), why: 'A correction', messageIds: [id] };
  }
}
