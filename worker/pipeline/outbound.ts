// The gate out. Settings may have changed since a job was stored, so each request is judged again as it is built.
import { isTurnForgotten, previousTurn, turnById } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { transition, type StoredJob } from '../jobs/jobs.ts';
import type { TurnMaterial } from '../observer/task/types.ts';
import { isCallWithheld, isKeptOut } from '../privacy/gate.ts';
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

/** Leaves out the calls that touched a project which has been excluded since, and a previous turn that worked in one. */
export function sendable(core: Core, job: StoredJob, material: TurnMaterial): TurnMaterial {
  const { root: cwd } = material;
  const isAllowed = (use: ToolCall): boolean => !isCallWithheld(core, use, cwd);
  const { previous } = material;
  const looksBack = [previousTurn(core.db, job.turnId), previous?.turnId].every(
    (id) =>
      id === undefined ||
      (!isKeptOut(core, { projectId: turnById(core.db, id)?.projectId }) && !isTurnForgotten(core.db, id)),
  );
  return {
    ...material,
    previous:
      looksBack && previous ? { ...previous, usersCommands: previous.usersCommands.filter(isAllowed) } : undefined,
    calls: material.calls.filter(isAllowed),
    earlierCalls: looksBack ? material.earlierCalls.filter(isAllowed) : [],
  };
}
