import { create } from 'zustand';
import type { Project } from '../../worker/contract/activity.ts';
import type { Reply } from '../../worker/contract/rpc.ts';
import type { Settings, SettingsPatch } from '../../worker/contract/settings.ts';
import type { Status } from '../../worker/contract/status.ts';
import { follow } from './follow.ts';
import { act, ask } from './request.ts';

/** What every view needs of the worker. */
interface Known {
  status: Status;
  settings: Settings;
  projects: Project[];
}

const useKnown = create<Partial<Known> & { error?: string }>(() => ({}));

export function followWorker(): void {
  const keep =
    <Key extends keyof Known>(key: Key) =>
    (reply: Reply<Known[Key]>): void =>
      useKnown.setState(reply.ok ? { [key]: reply.value } : { error: reply.reason });
  window.cairn.on('changed', ({ status }) => useKnown.setState({ status }));
  follow([], () => ask('status', {}), keep('status'));
  follow(['settings'], () => ask('settings.get', {}), keep('settings'));
  follow(['activity', 'memories', 'settings'], () => ask('projects.list', {}), keep('projects'));
}

function isKnown(state: Partial<Known>): state is Known {
  return Boolean(state.status && state.settings && state.projects);
}

export function useReadiness(): { ready: boolean; error: string | undefined } {
  return { ready: useKnown(isKnown), error: useKnown(({ error }) => error) };
}

/** Only for components that are shown once `useReadiness` says so. */
export function useWorker<Part>(select: (known: Known) => Part): Part {
  return useKnown((state) => {
    if (!isKnown(state)) throw new Error('A view was shown before the worker answered');
    return select(state);
  });
}

/** Shows settings that were just saved, without waiting for word of the change. */
export function keepSettings(settings: Settings): void {
  useKnown.setState({ settings });
}

export function changeSettings(patch: SettingsPatch): Promise<void> {
  return act('settings.update', { patch }, keepSettings);
}
