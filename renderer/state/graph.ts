import { create } from 'zustand';
import type { GraphFocus } from '../../worker/contract/memory.ts';
import { go, useNavigation } from './navigation.ts';

/** The nodes that were chosen, the latest last. With none, the worker picks where to start. */
export const useGraph = create<{ trail: GraphFocus[] }>(() => ({ trail: [] }));

useNavigation.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useGraph.setState({ trail: [] });
});

export function openGraph({ kind, key, projectId }: GraphFocus): void {
  useGraph.setState(({ trail }) => ({ trail: [...trail, { kind, key, projectId }] }));
  go('graph');
}

export function stepBack(): void {
  useGraph.setState(({ trail }) => ({ trail: trail.slice(0, -1) }));
}
