import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { MessageCounts, Project } from '../../worker/contract/activity.ts';
import type { View } from '../../worker/contract/host.ts';
import { useWorker } from '../bridge/worker.ts';

interface Navigation {
  view: View;
  projectId: number | null;
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ view: 'home', projectId: null }), {
    name: 'navigation',
    partialize: ({ projectId }) => ({ projectId }),
  }),
);

export function go(view: View): void {
  useNavigation.setState({ view });
}

export function chooseProject(projectId: number | null): void {
  useNavigation.setState({ projectId });
}

/** Undefined for all projects, which is also what a forgotten project gives way to. */
export function useProject(): Project | undefined {
  const projectId = useNavigation((navigation) => navigation.projectId);
  return useWorker(({ projects }) => projects.find(({ id }) => id === projectId));
}

/** The counts of the chosen project, or of the whole store. */
export function useCounts(): { messages: MessageCounts; memories: number } {
  const status = useWorker((known) => known.status);
  return useProject() ?? status;
}

export function useStoreIsEmpty(): boolean {
  return useWorker(({ status }) => status.memories === 0 && Object.values(status.messages).every((n) => n === 0));
}
