import { create } from 'zustand';
import type { MemoryType } from '../../worker/contract/memory.ts';
import { go, useNavigation } from './navigation.ts';

export interface Filters {
  kind: 'all' | 'memories' | 'observation' | 'summary' | 'note' | 'pinned' | 'evidence';
  type: MemoryType | 'any';
  period: 'ever' | 'day' | 'week' | 'month' | 'year';
  file: string | undefined;
}

export interface Selection {
  of: 'memory' | 'message';
  id: number;
}

interface MemoryState {
  q: string;
  filters: Filters;
  /** Null stands for the first row. */
  selected: Selection | null;
  /** Until the search field has taken the focus. */
  wantsFocus: boolean;
}

export const NO_FILTERS: Filters = { kind: 'all', type: 'any', period: 'ever', file: undefined };

export const useMemory = create<MemoryState>(() => ({ q: '', filters: NO_FILTERS, selected: null, wantsFocus: false }));

useNavigation.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useMemory.setState({ selected: null });
});

export function openMemory(id: number): void {
  useMemory.setState({ selected: { of: 'memory', id } });
  go('memory');
}

export function filterMemories(change: Partial<Filters>): void {
  useMemory.setState(({ filters }) => ({ filters: { ...filters, ...change }, selected: null }));
  go('memory');
}

export function focusSearch(): void {
  useMemory.setState({ wantsFocus: true });
  go('memory');
}

/** Evidence can only be searched and pins only browsed, so those two filters end with their mode. */
export function search(q: string): void {
  const lost: Filters['kind'][] = q.trim() ? ['pinned'] : ['evidence', 'memories'];
  useMemory.setState(({ filters }) => ({
    q,
    selected: null,
    filters: lost.includes(filters.kind) ? { ...filters, kind: 'all' } : filters,
  }));
}
