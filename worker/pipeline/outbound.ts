// The gate out. Settings may have changed since a job was stored, so each request is judged again as it is built.
import { isWordsOnly, WORDS_LEFT_OUT } from '../conversations/agent-words.ts';
import { isTurnForgotten, previousTurn, turnById } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { transition, type StoredJob } from '../jobs/jobs.ts';
import type { TurnMaterial } from '../observer/task/types.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { isCallWithheld, touchedExcluded } from '../privacy/withheld.ts';
import type { ToolCall } from '../tool-calls/call.ts';

export function mayGoToModel(core: Core, { projectId, sessionId, turnId, at }: StoredJob): boolean {
  return !isKeptOut(core, { projectId, sessionId, at }) && !isTurnForgotten(core.db, turnId);
}

/** Stops a job that may not go to a model, where the user can see it and resume it later. */
export function stopIfKeptOut(core: Core, job: StoredJob): boolean {
  if (mayGoToModel(core, job)) return false;
  transition(core, job, 'cancelled', { failed_reason: 'Not sent to the model: its project is excluded.' });
  return true;
}

/**
 * Leaves out the calls that touched a project which has been excluded since, the agent's own words in their turn, and a
 * previous turn that worked in one.
 */
export function sendable(core: Core, job: StoredJob, material: TurnMaterial): TurnMaterial {
  const { db } = core;
  const { root: cwd, previous, reply } = material;
  const isAllowed = (use: ToolCall): boolean => !isCallWithheld(core, use, cwd);
  const looksBack = [...new Set([previousTurn(db, job.turnId), previous?.turnId])].every(
    (id) =>
      id === undefined ||
      (!isKeptOut(core, { projectId: turnById(db, id)?.projectId }) &&
        !isTurnForgotten(db, id) &&
        !touchedExcluded(core, id)),
  );
  const wordsOut = touchedExcluded(core, job.turnId);
  const allowed = (calls: ToolCall[]): ToolCall[] =>
    calls.filter(isAllowed).map(wordsOut ? withoutAgentWords : (call) => call);
  return {
    ...material,
    reply: wordsOut && reply ? WORDS_LEFT_OUT : reply,
    previous:
      looksBack && previous ? { ...previous, usersCommands: previous.usersCommands.filter(isAllowed) } : undefined,
    calls: allowed(material.calls),
    earlierCalls: looksBack ? allowed(material.earlierCalls) : [],
  };
}

function withoutAgentWords(call: ToolCall): ToolCall {
  return { ...call, remark: null, ...(isWordsOnly(call.action) && { input: {}, output: WORDS_LEFT_OUT }) };
}
