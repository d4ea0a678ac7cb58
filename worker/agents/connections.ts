import type { Handlers } from '../contract/requests.ts';
import type { Connection } from '../contract/status.ts';
import type { Core } from '../core/core.ts';
import { setConnected } from '../privacy/chosen-agents.ts';
import { DEFAULT_AGENT } from './agents.ts';
import type { Agent } from './kit/agent.ts';

/** `follow` has the watcher take up an agent's history. */
export function pluginHandlers(
  core: Core,
  follow: (agent: Agent) => Promise<void>,
): Handlers<'plugin.status' | 'plugin.connect' | 'plugin.disconnect'> {
  const { plugin } = DEFAULT_AGENT;
  // One at a time: a second click must not take the half-changed settings for the user's own.
  let last: Promise<unknown> = Promise.resolve();
  const queued = (change: () => Promise<void>) => (): Promise<Connection> => {
    const done = Promise.allSettled([last]).then(async () => {
      await change();
      core.changed('settings');
      return plugin.status(core);
    });
    last = done;
    return done;
  };
  return {
    'plugin.status': () => plugin.status(core),
    'plugin.connect': queued(async () => {
      await plugin.connect(core);
      await follow(DEFAULT_AGENT);
      setConnected(core, DEFAULT_AGENT.name, true);
    }),
    'plugin.disconnect': queued(() => {
      // First, so that capture stops even if the agent's settings cannot be changed.
      setConnected(core, DEFAULT_AGENT.name, false);
      return plugin.disconnect(core);
    }),
  };
}
