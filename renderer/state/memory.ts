import { create } from 'zustand';
import type { MemoryType } from '../../worker/contract/memory.ts';
import { go, useNavigation } from './navigation.ts';

/** These are listed, and narrowed by the words typed, where other kinds are searched. */
const LISTS = ['pinned', 'retired', 'deleted'] as const;
type List = (typeof LISTS)[number];

export function isList(kind: Filters['kind']): kind is List {
  return LISTS.some((list) => list === kind);
}

export interface Filters {
  kind: 'all' | 'memories' | 'observation' | 'summary' | 'note' | 'evidence' | List;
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
  useMemory.setState(({ filters }) => ({
    selected: { of: 'memory', id },
    filters: filters.kind === 'deleted' ? { ...filters, kind: 'all' } : filters,
  }));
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

/** Starts afresh: earlier words and filters would hide what was asked for. */
export function showMemories(q: string, filters: Partial<Filters> = {}): void {
  useMemory.setState({ q, filters: { ...NO_FILTERS, ...filters }, selected: null });
  go('memory');
}

/** Evidence can only be searched, so the filters that set it apart end with the search. */
export function search(q: string): void {
  const lost: Filters['kind'][] = q.trim() ? [] : ['evidence', 'memories'];
  useMemory.setState(({ filters }) => ({
    q,
    selected: null,
    filters: lost.includes(filters.kind) ? { ...filters, kind: 'all' } : filters,
  }));
}
