import { isUsersOwn } from '../contract/standing.ts';
import {
  noteSawExcluded,
  removeAgentWords,
  sawExcluded,
  talkAfter,
  talksOnFrom,
  unpromptedTurnsAfter,
} from '../conversations/agent-words.ts';
import type { Origin } from '../conversations/origin.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { startOver } from '../jobs/control.ts';
import { jobsWhere, transition } from '../jobs/jobs.ts';
import { getMemory, memoriesOnlyFrom } from '../memory/read.ts';
import { deleteMemories } from '../memory/store.ts';
import { oweErasure } from '../privacy/erasures.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { keepTitlesOut } from '../privacy/marks.ts';
import { touchedExcluded } from '../privacy/withheld.ts';

/**
 * For a call that showed the agent an excluded project: see conversations/agent-words.ts. The words that followed it
 * may be stored already, since a subagent's transcript is read after its parent's, and some calls fire no hook.
 */
export function leaveAgentWordsOut(core: Core, turn: StoredTurn, event: Pick<Origin, 'at' | 'subagent'>): void {
  const { db } = core;
  const { at = core.clock.now(), subagent } = event;
  keepTitlesOut(db, turn.sessionId);
  const told = [turn.id, ...(subagent ? unpromptedTurnsAfter(db, turn.sessionId, at) : [])];
  for (const turnId of told.flatMap((id) => [id, ...talkAfter(db, id)])) {
    if (noteSawExcluded(db, turnId, at) && removeAgentWords(db, turnId, at)) summarizeAgain(core, turnId);
  }
}

/** Whether what the agent says now may be about an excluded project: it saw one in this turn, or has only talked since. */
export function mayQuoteExcluded(core: Core, turnId: number): boolean {
  const { db } = core;
  if (sawExcluded(db, turnId)) return true;
  if (!excludesAnything(core)) return false;
  const before = talksOnFrom(db, turnId);
  return before !== undefined && (sawExcluded(db, before) || touchedExcluded(core, before));
}

function summarizeAgain(core: Core, turnId: number): void {
  const { db } = core;
  for (const job of jobsWhere(db, "turn_id = ? AND kind <> 'unreadable'", turnId)) {
    const made = memoriesOnlyFrom(db, job.id).filter((id) => !isUsersOwn(getMemory(db, id)));
    deleteMemories(db, made);
    if (job.phase === 'done') transition(core, job, 'queued', { attempts: 0 });
    else startOver(core, job);
  }
  oweErasure(core);
  core.changed('activity');
}
