import { callById } from '../conversations/calls.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { oneLine } from '../text/text.ts';
import { labelOf, type ToolCall } from '../tool-calls/call.ts';
import { commandsOf } from '../tool-calls/commands.ts';
import { errorOf } from '../tool-calls/errors.ts';
import { standingProposals } from './at-start.ts';
import { first, memoryItems } from './items.ts';
import type { PlacedRecipient } from './recipient.ts';
import type { Item } from './render.ts';

/** How many of the conversation's latest commands and prompts are looked through, and how many lines each list gets. */
const LOOKED_AT = 400;
const MOST = 8;

/** How many different commands are read in full. */
const READ = 40;

const CORRECTS =
  /(?:^|[.!?]\s+)(?:no[,.!:]|nope|not |wrong|stop\b|wait\b|actually\b|please (?:don['’]t|do not|stop)|that['’]s (?:not|wrong)|undo\b|revert\b|i (?:said|meant|told you))|\b(?:don['’]t|do not|never|always|instead)\b/i;

/** What a summary of the conversation tends to lose. */
export function* compactionItems(core: Core, recipient: PlacedRecipient): Generator<Item> {
  const { db } = core;
  yield* first(MOST, corrections(db, recipient.sessionId));
  yield* commandItems(db, recipient);

  const learned = db
    .values<number>(
      `SELECT id FROM memories WHERE session_id = ? AND current AND type IN ('gotcha', 'preference', 'decision', 'bugfix')
       ORDER BY id DESC LIMIT ?`,
      recipient.sessionId,
      2 * MOST,
    )
    .map((id) => ({ id, heading: 'Learned in this conversation', why: 'Learned before the compaction' }));
  yield* memoryItems(core, recipient.root, [...standingProposals(db, recipient), ...learned]);
}

/**
 * Each command by how it ended when last run. Builds and tests come first. Looking around counts only if it failed,
 * or followed a failure.
 */
function commandItems(db: Db, { sessionId, root }: PlacedRecipient): Item[] {
  const runs = db
    .sql<{ id: number; label: string }>(
      `SELECT call.id, label FROM turns CROSS JOIN jobs ON jobs.turn_id = turns.id AND jobs.kind = 'extract'
       CROSS JOIN pending_messages call ON job_id = jobs.id WHERE turns.session_id = ? AND action = 'command'
       ORDER BY turns.started_at DESC, turns.id DESC, jobs.id DESC, call.id DESC LIMIT ?`,
    )
    .all(sessionId, LOOKED_AT);
  const calls = [...first(READ, Map.groupBy(runs, ({ label }) => label).values())]
    .flatMap(([last]) => callById(db, last?.id ?? 0) ?? [])
    .filter((call) => labelOf(call) && !call.input.run_in_background);
  const commands = new Map(commandsOf(calls, root).map((command) => [command.call, command]));
  const hasFailed = (call: ToolCall): boolean => commands.get(call)?.failed ?? call.isError;
  const worthOf = (call: ToolCall): number =>
    commands.get(call)?.purpose ? 2 : Number(commands.has(call) || call.neverRan);
  const lineOf = (call: ToolCall): string => `\`${oneLine(commands.get(call)?.line ?? labelOf(call), 200)}\``;

  const latest = [...Map.groupBy(calls, lineOf).values()].flatMap(([call]) => call ?? []);
  const failed = latest.filter(hasFailed);
  const worked = latest.filter(
    (call) => !hasFailed(call) && (commands.has(call) || calls[calls.indexOf(call) + 1]?.isError),
  );
  const most = (list: ToolCall[]): ToolCall[] => list.sort((a, b) => worthOf(b) - worthOf(a)).slice(0, MOST);
  return [
    ...most(failed).map((call) => ({
      heading: 'Commands that failed when last run in this conversation',
      text: `${lineOf(call)} ${call.neverRan ? 'was blocked' : 'failed'}: ${errorOf(call.output, root)}`,
      why: 'It failed',
      messageIds: [call.messageId],
    })),
    ...most(worked).map((call) => ({
      heading: 'Commands that worked in this conversation',
      text: `${lineOf(call)} worked`,
      why: 'It worked',
      messageIds: [call.messageId],
    })),
  ];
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
