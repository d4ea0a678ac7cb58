import type { StoredConversation } from '../conversations/conversations.ts';
import { deleteHalfCalls } from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import {
  insertTurn,
  latestTurn,
  linkOpeningLine,
  turnOfLine,
  turnOfPrompt,
  type StoredTurn,
} from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { sealBatches } from '../jobs/batches.ts';
import { deleteJob } from '../jobs/insert.ts';
import { memoriesOnlyFrom } from '../memory/read.ts';
import { deleteMemories } from '../memory/store.ts';
import { oweErasure } from '../privacy/erasures.ts';
import { branchOf, findCheckout } from '../projects/git.ts';

/** The turn that an event belongs to. */
export function turnOf(core: Core, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  const { db } = core;
  return (
    turnOfLine(db, origin.line?.turn) ??
    (origin.promptId ? turnOfPrompt(db, origin) : latestTurn(db, origin.sessionId, at)) ??
    beginTurn(db, conversation, origin, at)
  );
}

/** The turn that a prompt opens. One typed mid-turn gets the running turn. */
export function openTurn(core: Core, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  const { db } = core;
  if (origin.line?.turn) return turnOf(core, conversation, origin, at);
  let turn = turnOfLine(db, origin.line?.id) ?? turnOfPrompt(db, origin) ?? runningPrivateTurn(db, origin);
  if (!turn) {
    sealBatches(core, origin.sessionId);
    turn = beginTurn(db, conversation, origin, at);
  }
  linkOpeningLine(db, turn.id, origin);
  return turn;
}

/** A hook without an id does not say whether its prompt was typed in mid-turn, so it must not end a private one. */
function runningPrivateTurn(db: Db, { line, promptId, sessionId }: Origin): StoredTurn | undefined {
  const turn = line || promptId ? undefined : latestTurn(db, sessionId);
  return turn?.private && !turn.ended ? turn : undefined;
}

function beginTurn(db: Db, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  return insertTurn(db, conversation, { promptId: origin.promptId, branch: branchAt(conversation, origin) }, at);
}

/** Only a hook speaks of the present; for a transcript, today's branch would be a guess. */
export function branchAt({ root }: StoredConversation, origin: Origin): string | undefined {
  const checkout = origin.line || origin.branch ? undefined : findCheckout(root);
  return checkout ? (branchOf(checkout) ?? undefined) : origin.branch;
}

/** Calls can get here ahead of the private prompt that opened their turn. This removes them, and what came of them. */
export function emptyTurn(core: Core, turnId: number): void {
  const { db } = core;
  const jobs = db.values<number>('SELECT id FROM jobs WHERE turn_id = ?', turnId);
  deleteMemories(
    db,
    jobs.flatMap((jobId) => memoriesOnlyFrom(db, jobId)),
  );
  for (const jobId of jobs) deleteJob(core, jobId);
  if (deleteHalfCalls(db, turnId) + jobs.length > 0) oweErasure(core);
  core.changed('activity', 'memories');
}
