import { startOfToday, subDays } from 'date-fns';
import type { MemoryType } from '../../worker/contract/memory.ts';
import type { ResultKind, SearchAnswer, SearchResult } from '../../worker/contract/search.ts';
import { usePages, useRequest, type Loaded } from '../bridge/use-request.ts';
import { useProject } from '../state/navigation.ts';
import { MEMORY_ONLY } from '../memory-links/kinds.tsx';
import { isList, useMemory, type Filters } from '../state/memory.ts';

/** A row of the list, whether it was searched for or browsed to. */
export interface Found extends Omit<SearchResult, 'highlights' | 'score' | 'current' | 'replacesMatch' | 'agent'> {
  agent?: string | null;
  highlights?: SearchResult['highlights'];
  pinned?: boolean;
  current?: boolean;
}

interface Results extends Loaded<Found[]> {
  hasMore: boolean;
  /** Set while searching. */
  answer: SearchAnswer | undefined;
}

const DAYS_BACK = { day: 0, week: 7, month: 30, year: 365 };
export const MOST_RESULTS = 60;

function narrowing({ type, period, file }: Filters): { type?: MemoryType; since?: number; file?: string } {
  return {
    type: type === 'any' ? undefined : type,
    since: period === 'ever' ? undefined : subDays(startOfToday(), DAYS_BACK[period]).getTime(),
    file,
  };
}

export function useResults(): Results {
  const { q, filters } = useMemory();
  const { kind } = filters;
  const words = q.match(/\S+/g) ?? undefined;
  const searching = words !== undefined && !isList(kind);
  const standing = kind === 'retired' || kind === 'deleted' ? kind : 'current';
  const shared = { projectId: useProject()?.id, ...narrowing(filters) };
  const oneKind = kind === 'observation' || kind === 'summary' || kind === 'note' ? [kind] : undefined;
  const kinds: ResultKind[] = kind === 'evidence' ? ['prompt', 'reply', 'call'] : (oneKind ?? MEMORY_ONLY);

  const listed = usePages(
    'memories.list',
    searching
      ? null
      : { ...shared, kinds: oneKind, standing, words, pinned: kind === 'pinned' || undefined, limit: 100 },
  );
  const searched = useRequest(
    'search',
    searching ? { ...shared, q, kinds: kind === 'all' ? undefined : kinds, typing: true, limit: MOST_RESULTS } : null,
  );

  if (searching) return { ...searched, value: searched.value?.results, hasMore: false, answer: searched.value };
  return {
    ...listed,
    value: listed.value?.items.map((memory) => ({ ...memory, snippet: memory.preview })),
    hasMore: Boolean(listed.value?.next),
    answer: undefined,
  };
}
