import type { Handlers } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import { isConnectedState, type Connection } from '../contract/status.ts';
import type { Core } from '../core/core.ts';
import type { Env } from '../core/paths.ts';
import { findClaude } from '../observer/claude/executable.ts';
import { setConnected } from '../privacy/chosen-agents.ts';
import { agentAskedFor, AGENTS, DEFAULT_AGENT } from './agents.ts';
import { isClaudeMemEnabled } from './claude/connect.ts';
import type { Agent } from './kit/agent.ts';
import { addProfile, dropProfiles, profilesOf, profileWith, type Profile } from './kit/profiles.ts';
import { stateOf } from './state.ts';

interface Target {
  agent?: string;
  variables?: Env;
}

/** `follow` has the watcher take up an agent's history in a profile. */
export function pluginHandlers(
  core: Core,
  follow: (agent: Agent, profile: Profile) => Promise<void>,
): Handlers<'plugin.status' | 'plugin.connect' | 'plugin.disconnect'> {
  // One at a time: a second click must not take the half-changed settings for the user's own.
  let last: Promise<unknown> = Promise.resolve();
  const queued =
    (change: (agent: Agent, profile: Profile) => Promise<void>) =>
    ({ agent: name, variables }: Target): Promise<Connection> => {
      const done = Promise.allSettled([last]).then(async () => {
        const agent = agentAskedFor(name);
        await change(agent, variables ? profileWith(core, variables) : core);
        core.changed('settings');
        return connectionOf(core, agent);
      });
      last = done;
      return done;
    };
  return {
    'plugin.status': () => connectionOf(core, DEFAULT_AGENT),
    'plugin.connect': queued(async (agent, profile) => {
      await agent.plugin.connect(core, profile);
      await follow(agent, profile);
      addProfile(core, agent.name, profile);
      setConnected(core, agent.name, true);
    }),
    'plugin.disconnect': queued(async (agent, profile) => {
      // First, so that capture stops even if the agent's settings cannot be changed.
      setConnected(core, agent.name, false);
      const byFolder = new Map([profile, ...profilesOf(core, agent.name)].map((one) => [agent.folder(one), one]));
      for (const one of byFolder.values()) await agent.plugin.disconnect(core, one);
      dropProfiles(core, agent.name);
    }),
  };
}

async function connectionOf(core: Core, asked: Agent): Promise<Connection> {
  const [claude, states] = await Promise.all([findClaude(core), Promise.all(AGENTS.map((one) => stateOf(core, one)))]);
  const agents = states.map((state) => (state.name === DEFAULT_AGENT.name ? { ...state, found: claude.ok } : state));
  const readable = agents.some(({ name, state }) => name === DEFAULT_AGENT.name && state !== 'unreadable');
  return {
    connected: agents.some(({ name, state }) => name === asked.name && isConnectedState(state)),
    claude: claude.ok ? claude.value : null,
    claudeMemEnabled: readable && profilesOf(core, DEFAULT_AGENT.name).some(isClaudeMemEnabled),
    agents,
  };
}

/** A fault in one agent's files is shown, and does not keep the worker from serving the others. */
export function refreshPlugin(core: Core, { name, plugin }: Agent, port: number): void {
  try {
    for (const profile of profilesOf(core, name)) plugin.refresh(profile, port);
    core.report(`plugin ${name}`, null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    core.report(`plugin ${name}`, error.message);
  }
}
