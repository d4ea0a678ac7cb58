import { callById, latestCalls } from '../conversations/calls.ts';
import { typedPrompts } from '../conversations/prompts.ts';
import type { Db } from '../db/db.ts';
import { field } from '../text/json.ts';
import { ownWords } from '../text/own-words.ts';
import { head, oneLine } from '../text/text.ts';
import { labelOf, type ToolCall } from '../tool-calls/call.ts';
import { commandsOf, isCheck, skipsCheck } from '../tool-calls/commands.ts';
import { errorOf } from '../tool-calls/errors.ts';
import { pinnedProposals, ruleProposals } from './at-start.ts';
import { first, memoryItems, type Scene } from './items.ts';
import type { Recipient } from './recipient.ts';
import type { Item } from './render.ts';

/** How many of the conversation's latest commands and prompts are looked through, and how many lines each list gets. */
const LOOKED_AT = 400;
const MOST = 8;

/** How many different commands are read in full. */
const READ = 40;

const CORRECTS =
  /(?:^|[.!?]\s+)(?:no[,.!:]|nope|not |wrong|stop\b|wait\b|actually\b|please stop|that['’]s (?:not|wrong)|undo\b|revert\b|i (?:said|meant|told you))|\binstead\b/i;

/** What a summary of the conversation tends to lose. */
export function* compactionItems(scene: Scene, recipient: Recipient): Generator<Item> {
  const { db } = scene.core;
  const standing = [...ruleProposals(scene), ...pinnedProposals(scene)];
  yield* memoryItems(scene, standing);
  yield* first(MOST, corrections(db, recipient.sessionId));
  yield* commandItems(db, recipient);
  const learned = db
    .values<number>(
      `SELECT id FROM memories WHERE session_id = ? AND current AND type IN ('gotcha', 'decision', 'bugfix')
       ORDER BY id DESC LIMIT ?`,
      recipient.sessionId,
      2 * MOST,
    )
    .filter((id) => !standing.some((proposal) => proposal.id === id))
    .map((id) => ({ id, heading: 'Learned in this conversation', why: 'Learned before the compaction' }));
  yield* memoryItems(scene, learned);
}

/**
 * Each command by how it ended when last run. Builds and tests come first. Looking around counts only if it failed,
 * or followed a failure.
 */
function commandItems(db: Db, { sessionId, root }: Recipient): Item[] {
  const runs = latestCalls(db, sessionId, ['command'], LOOKED_AT);
  const calls = [...first(READ, Map.groupBy(runs, ({ label }) => label).values())]
    .flatMap(([last]) => callById(db, last?.id ?? 0) ?? [])
    .filter((call) => labelOf(call) && !call.input.run_in_background)
    .filter((call) => call.isError || !skipsCheck(field(call.input, 'command')));
  const commands = new Map(commandsOf(calls, root).map((command) => [command.call, command]));
  const hasFailed = (call: ToolCall): boolean => commands.get(call)?.failed ?? call.isError;
  const worthOf = (call: ToolCall): number =>
    commands.get(call)?.parts.some(isCheck) ? 2 : Number(commands.has(call) || call.neverRan);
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

/** Each is quoted and nothing is made of it, since it may have been about one step only. */
function* corrections(db: Db, sessionId: string): Generator<Item> {
  for (const { id, text } of typedPrompts(db, sessionId, LOOKED_AT).slice(0, -1)) {
    if (!CORRECTS.test(oneLine(ownWords(head(text, 1000)), 200))) continue;
    const quote = (length: number): string => `“${oneLine(text, length)}”`;
    const heading = 'Where the user changed course in this conversation, latest first';
    yield { heading, text: quote(240), longer: [{ text: quote(600) }], why: 'A correction', messageIds: [id] };
  }
}
