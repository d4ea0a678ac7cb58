import type { Settings } from '../worker/contract/settings.ts';
import type { Status } from '../worker/contract/status.ts';
import type { Condition } from './health.ts';
import type { WorkerHost } from './worker-host.ts';

interface Listeners {
  onCondition(condition: Condition): void;
  onSettings(settings: Settings): void;
}

/** Loads the status and the settings from each worker that starts, and then follows its changes. */
export function followWorker(host: WorkerHost, listeners: Listeners): void {
  const show = (status?: Status): void =>
    listeners.onCondition({ worker: host.state, status: host.state.state === 'running' ? status : undefined });

  // A request fails only if the worker has gone meanwhile, which the next state tells.
  async function loadStatus(): Promise<void> {
    const reply = await host.request('status', {});
    if (reply.ok) show(reply.value);
  }
  async function loadSettings(): Promise<void> {
    const reply = await host.request('settings.get', {});
    if (reply.ok) listeners.onSettings(reply.value);
  }

  host.on('state', () => {
    show();
    if (host.state.state === 'running') void Promise.all([loadSettings(), loadStatus()]);
  });
  host.on('event', ({ name, event }) => {
    if (name !== 'changed') return;
    show(event.status);
    if (event.topics.includes('settings')) void loadSettings();
  });
}
