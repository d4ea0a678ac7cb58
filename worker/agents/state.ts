import { existsSync } from 'node:fs';
import { agentTitle } from '../contract/agents.ts';
import { reasonOf, Refusal } from '../contract/rpc.ts';
import type { AgentState } from '../contract/status.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { findProgram } from '../observer/claude/find-program.ts';
import { isChosen } from '../privacy/chosen-agents.ts';
import { wasCapturePaused } from '../privacy/pauses.ts';
import type { Agent } from './kit/agent.ts';
import { profilesOf } from './kit/profiles.ts';

/** Whether the watcher reads this agent's history. */
export function isFollowed({ db }: Core, agent: Agent): boolean {
  return Boolean(agent.followedUnasked) || isChosen(db, agent.name);
}

export function isDisconnected(core: Core, { name }: Agent): boolean {
  return wasCapturePaused(core, core.clock.now(), name);
}

/** When one of the agent's hooks last arrived, to the minute. */
export function lastHookAt({ db }: Core, { name }: Agent): number | undefined {
  return readNumber(db, `last hook of ${name}`);
}

export function noteHook(core: Core, agent: Agent): void {
  const now = core.clock.now();
  if (Math.abs(now - (lastHookAt(core, agent) ?? 0)) < MINUTE) return;
  writeNumber(core.db, `last hook of ${agent.name}`, now);
  core.changed('agents');
}

export function lastCapturedAt({ db }: Core, { name }: Agent): number | undefined {
  return db.value<number | null>('SELECT max(last_at) FROM conversations WHERE agent = ?', name) ?? undefined;
}

export async function stateOf(core: Core, agent: Agent): Promise<AgentState> {
  const { name } = agent;
  const hasFolder = profilesOf(core, name).some((profile) => existsSync(agent.folder(profile)));
  return {
    name,
    title: agentTitle(name),
    found: hasFolder || (await findProgram(core, agent.program)) !== null,
    ...standingOf(core, agent),
    lastHeardAt: Math.max(lastHookAt(core, agent) ?? 0, lastCapturedAt(core, agent) ?? 0) || null,
  };
}

function standingOf(core: Core, agent: Agent): Pick<AgentState, 'state' | 'note'> {
  const { plugin, history, caveat: note = null } = agent;
  if (isDisconnected(core, agent)) return { state: 'disconnected', note };
  try {
    const connected = profilesOf(core, agent.name).filter((profile) => plugin.isConnected(profile));
    if (connected.some((profile) => plugin.awaitsApproval?.(profile)))
      return { state: 'awaiting-approval', note: plugin.advice ?? note };
    const unheard = !plugin.awaitsApproval && !lastHookAt(core, agent);
    if (connected.length > 0) return { state: 'connected', note: (unheard && plugin.advice) || note };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { state: 'unreadable', note: reasonOf(error) };
  }
  return {
    state: history && core.settings.watchTranscripts && isFollowed(core, agent) ? 'watched' : 'not-connected',
    note,
  };
}
