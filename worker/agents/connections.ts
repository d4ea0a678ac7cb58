import type { Handlers } from '../contract/requests.ts';
import type { Connection } from '../contract/status.ts';
import type { Core } from '../core/core.ts';
import { DEFAULT_AGENT } from './agents.ts';

export function pluginHandlers(core: Core): Handlers<'plugin.status' | 'plugin.connect' | 'plugin.disconnect'> {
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
    'plugin.connect': queued(() => plugin.connect(core)),
    'plugin.disconnect': queued(() => plugin.disconnect(core)),
  };
}
