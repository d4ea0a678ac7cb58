import { historyFolders } from '../agents/agents.ts';
import type { Agent } from '../agents/kit/agent.ts';
import type { Profile } from '../agents/kit/profiles.ts';
import { isFollowed } from '../agents/state.ts';
import type { Core } from '../core/core.ts';
import { chooseAgent } from '../privacy/chosen-agents.ts';
import { Follower, isWatchedRoot } from './follower.ts';

/**
 * Follows an agent, or one more profile of it, from this moment on, also if no watcher runs until later. It does not
 * undo Disconnect.
 */
export async function startFollowing(core: Core, agent: Agent, profile?: Profile): Promise<void> {
  if (!profile && isFollowed(core, agent)) return;
  const { history } = agent;
  if (history && core.settings.watchTranscripts) {
    for (const path of [...historyFolders(core, agent), ...history.folders(profile ?? core)])
      if (!isWatchedRoot(core, path)) await new Follower(core, { path, history }).passOverOnly();
  }
  chooseAgent(core, agent.name);
}
