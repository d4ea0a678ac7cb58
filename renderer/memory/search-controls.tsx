import { File, Search, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Lane, SearchAnswer } from '../../worker/contract/search.ts';
import { plural } from '../../worker/contract/wording.ts';
import { SemanticStatus } from '../settings/semantic-status.tsx';
import { openSettings } from '../state/settings.ts';
import { Select } from '../ui/choice.tsx';
import { Line } from '../ui/text.tsx';
import { TYPE_NAMES } from '../memory-links/kinds.tsx';
import { filterMemories, search, useMemory, type Filters } from '../state/memory.ts';
import { MOST_RESULTS } from './use-results.ts';

const LANES: Record<Lane, string> = {
  'all-terms': 'all words',
  'any-term': 'any word',
  rescore: 'meaning',
  neighbours: 'paraphrases',
};

export function SearchField({ onArrow }: { onArrow: (key: string) => void }): ReactNode {
  const { q, wantsFocus } = useMemory();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.select();
    input.current?.focus();
    useMemory.setState({ wantsFocus: false });
  }, [wantsFocus]);

  return (
    <label className="input search wide">
      <Search />
      <input
        ref={input}
        type="search"
        dir="auto"
        aria-label="Search memory"
        placeholder="Search memories, prompts, commands and errors"
        value={q}
        onChange={(event) => search(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return;
          event.preventDefault();
          onArrow(event.key);
        }}
      />
      {q === '' && <kbd aria-hidden>/</kbd>}
    </label>
  );
}

export function FilterBar(): ReactNode {
  const { q, filters } = useMemory();
  const kinds = { observation: 'Observations', summary: 'Summaries', note: 'Notes' };
  const lists = { pinned: 'Pinned', retired: 'Retired', deleted: 'Deleted' };
  return (
    <div className="filters">
      <Select<string>
        label="Kind"
        value={filters.kind}
        options={
          q.trim()
            ? { all: 'Everything', memories: 'Memories', ...kinds, evidence: 'Evidence', ...lists }
            : { all: 'Everything', ...kinds, ...lists }
        }
        onChange={(kind) => filterMemories({ kind: kind as Filters['kind'] })}
      />
      <Select<Filters['type']>
        label="Type"
        value={filters.type}
        options={{ any: 'Any type', ...TYPE_NAMES }}
        onChange={(type) => filterMemories({ type })}
      />
      <Select<Filters['period']>
        label="Date"
        value={filters.period}
        options={{ ever: 'Any time', day: 'Today', week: 'Past week', month: 'Past month', year: 'Past year' }}
        onChange={(period) => filterMemories({ period })}
      />
      {filters.file && (
        <button
          type="button"
          className="chip"
          aria-label={`Remove the filter ${filters.file}`}
          onClick={() => filterMemories({ file: undefined })}
        >
          <File />
          <Line text={filters.file} />
          <X />
        </button>
      )}
    </div>
  );
}

/** Says how the answer was found. */
export function SearchFooter({ answer: { results, lanes, semantic } }: { answer: SearchAnswer }): ReactNode {
  const found = results.length < MOST_RESULTS ? plural(results.length, 'result') : `Best ${MOST_RESULTS}`;
  return (
    <div className="search-footer stack">
      {semantic.state !== 'ready' && <SemanticStatus />}
      <div className="inline">
        <output className="grow">
          {found}
          {lanes.length > 0 && ` · ${lanes.map((lane) => LANES[lane]).join(', ')}`}
        </output>
        {semantic.state === 'off' && (
          <button type="button" className="link" onClick={() => openSettings('Recall')}>
            By meaning…
          </button>
        )}
      </div>
    </div>
  );
}
