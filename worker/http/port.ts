import { AGENTS } from '../agents/agents.ts';
import { refreshPlugin } from '../agents/connections.ts';
import { reasonOf } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { portToken, publishEndpoint } from '../core/endpoint.ts';
import { listen, type Listener, type Routes } from './server.ts';

export interface Port {
  readonly number: number;
  close(): Promise<void>;
}

/** Listens, tells hooks and the plugin where, and moves when the setting changes. */
export async function openPort(core: Core, routes: Routes): Promise<Port> {
  const token = portToken();
  let wanted = core.settings.port;
  let listener: Listener = await listen(core, token, routes);
  let withdraw: () => void;
  try {
    withdraw = announce();
  } catch (error) {
    listener.close();
    throw error;
  }
  let moving = Promise.resolve();

  function announce(): () => void {
    for (const agent of AGENTS) refreshPlugin(core, agent, listener.port);
    core.log.info('listening', { port: listener.port });
    return publishEndpoint(core.paths, { port: listener.port, token });
  }

  async function move(): Promise<void> {
    const previous = listener;
    listener = await listen(core, token, routes);
    withdraw();
    withdraw = announce();
    previous.close();
    core.report('port', null);
    core.changed('status');
  }

  const unsubscribe = core.onChange(['settings'], () => {
    if (wanted === core.settings.port) return;
    wanted = core.settings.port;
    if (wanted === listener.port) return;
    moving = moving
      .then(move)
      .catch((error: unknown) => core.report('port', `The port could not be changed: ${reasonOf(error)}`));
  });

  return {
    get number() {
      return listener.port;
    },
    async close() {
      unsubscribe();
      await moving;
      withdraw();
      listener.close();
    },
  };
}
