import type { Agent } from '../agents/kit/agent.ts';
import type { Core } from '../core/core.ts';
import { chooseAgent, isChosen } from '../privacy/chosen-agents.ts';
import { Follower } from './follower.ts';

/** Whether the watcher reads this agent's history. */
export function isFollowed({ db }: Core, agent: Agent): boolean {
  return Boolean(agent.followedUnasked) || isChosen(db, agent.name);
}

/** Follows an agent from this moment on, also if no watcher runs until later. It does not undo Disconnect. */
export async function startFollowing(core: Core, agent: Agent): Promise<void> {
  if (isFollowed(core, agent)) return;
  const { history } = agent;
  for (const path of core.settings.watchTranscripts ? history.folders(core) : [])
    await new Follower(core, { path, history }).passOverOnly();
  chooseAgent(core, agent.name);
}
