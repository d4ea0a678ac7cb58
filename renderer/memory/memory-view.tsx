import { BookOpen, Download, FileText, History, Pin, Plus, SearchX } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { agentTitle } from '../../worker/contract/agents.ts';
import { MessagePane } from '../activity/message-pane.tsx';
import { curate, type Curation } from '../memory-links/curate.ts';
import { KindIcon, MEMORY_ONLY } from '../memory-links/kinds.tsx';
import { isList, NO_FILTERS, openMemory, type Selection, useMemory } from '../state/memory.ts';
import { useProject } from '../state/navigation.ts';
import { openExport } from '../transfer/export-dialog.tsx';
import { openImport } from '../transfer/import-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { Line, Time } from '../ui/text.tsx';
import { useFirst } from '../ui/use-first.ts';
import { ViewFrame } from '../ui/view.tsx';
import { moveSelection, VirtualList, type Row } from '../ui/virtual-list.tsx';
import { openMemoryEditor } from './memory-editor.tsx';
import { MemoryPane } from './memory-pane.tsx';
import { FilterBar, SearchField, SearchFooter } from './search-controls.tsx';
import { SelectionPane } from './selection-pane.tsx';
import { useResults, type Found } from './use-results.ts';
import './memory.css';

const selectionOf = ({ id, kind }: Found): Selection => ({
  of: MEMORY_ONLY.some((memory) => memory === kind) ? 'memory' : 'message',
  id,
});
const keyOf = ({ of, id }: Selection): string => `${of} ${id}`;

export default function MemoryView(): ReactNode {
  const { q, filters, selected: picked } = useMemory();
  const allProjects = !useProject();
  const results = useResults();
  const found = results.value ?? [];
  const first = useFirst(found.map(selectionOf), keyOf, results.settled);
  const selected = picked ?? first ?? null;
  const selectedKey = selected && keyOf(selected);
  const severalAgents = new Set(found.flatMap(({ agent }) => agent ?? [])).size > 1;
  const rows = found.map((item): Row => ({
    key: keyOf(selectionOf(item)),
    height: 56,
    select: () => useMemory.setState({ selected: selectionOf(item) }),
    render: () => (
      <ResultRow
        item={item}
        withProject={allProjects}
        withAgent={severalAgents}
        searched={results.answer !== undefined}
      />
    ),
  }));

  const listKey = JSON.stringify([q, filters]);
  // Marks end with their list, and when another memory is opened from elsewhere.
  const [marked, setMarked] = useState({ listKey, picked, keys: [] as string[] });
  const markedKeys = new Set(marked.listKey === listKey && marked.picked === picked ? marked.keys : []);
  const several = found.filter((item) => markedKeys.has(keyOf(selectionOf(item))));
  const chosen = several.length > 1 ? several : found.filter((item) => keyOf(selectionOf(item)) === selectedKey);
  const memories = chosen.filter((item) => selectionOf(item).of === 'memory');
  const mark = (keys: string[]): void => setMarked({ listKey, picked: useMemory.getState().selected, keys });
  const pane = useRef<HTMLDivElement>(null);

  /** If the memories leave the list, the next row takes the selection over, and the list the focus. */
  async function change(curation: Curation, changed: { id: number; pinned?: boolean }[] = memories): Promise<void> {
    const [one] = changed;
    await curate(curation, changed, () => one && openMemory(one.id));
    if (curation === 'pin' || curation === 'unpin' || (memories.length === 0 && curation !== 'delete')) return;
    const staying = (item: Found): boolean => !memories.includes(item);
    const next = found.slice(found.findIndex((item) => !staying(item)) + 1).find(staying) ?? found.findLast(staying);
    useMemory.setState({ selected: next ? selectionOf(next) : null });
    pane.current?.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  return (
    <ViewFrame
      title="Memory"
      bar={
        <>
          <SearchField onArrow={(key) => moveSelection(rows, selectedKey, key)} />
          <span className="end" />
          <Button icon={Plus} onClick={() => openMemoryEditor()}>
            New memory
          </Button>
          <Menu
            label="Import and export"
            items={[
              { label: 'Import notes…', icon: FileText, run: () => openImport('notes') },
              { label: 'Import history…', icon: History, run: () => openImport('history') },
              { label: 'Export…', icon: Download, run: () => openExport() },
            ]}
          />
        </>
      }
    >
      <div className="split">
        <div ref={pane} className={selected ? 'pane master' : 'pane'}>
          <FilterBar />
          <Await loaded={results}>
            {() =>
              rows.length === 0 ? (
                <NoResults />
              ) : (
                <VirtualList
                  key={listKey}
                  label="Memories"
                  rows={rows}
                  selected={selectedKey}
                  onNearEnd={results.hasMore ? results.more : undefined}
                  several={{ keys: several.length > 1 ? [...markedKeys] : [], set: mark }}
                  onKeyDown={({ key, repeat }) => {
                    if ((key !== 'Delete' && key !== 'Backspace') || repeat || filters.kind === 'deleted') return;
                    if (memories.length > 0) void change('delete');
                  }}
                />
              )
            }
          </Await>
          {results.answer && <SearchFooter answer={results.answer} />}
        </div>
        {several.length > 1 || filters.kind === 'deleted' ? (
          chosen.length > 0 && <SelectionPane memories={memories} change={change} />
        ) : selected?.of === 'memory' ? (
          <MemoryPane id={selected.id} change={change} />
        ) : (
          selected && <MessagePane id={selected.id} />
        )}
      </div>
    </ViewFrame>
  );
}

function ResultRow({
  item,
  withProject,
  withAgent,
  searched,
}: {
  item: Found;
  withProject: boolean;
  withAgent: boolean;
  searched: boolean;
}): ReactNode {
  return (
    <div className="entry">
      <KindIcon of={item} />
      <div className="inline">
        <Line
          className={item.current === false ? 'grow muted' : 'grow'}
          text={item.title}
          marks={item.highlights?.title}
        />
        {item.pinned && <Pin className="good" aria-label="Pinned" />}
      </div>
      <div className="inline">
        <Line className="grow" text={item.snippet} marks={item.highlights?.snippet} />
        {searched && item.current === false && <span>superseded</span>}
        {withProject && <Line className="project-name" text={item.project} />}
        {withAgent && item.agent && <span className="aside">{agentTitle(item.agent)}</span>}
        <Time at={item.at} />
      </div>
    </div>
  );
}

const EMPTY_LISTS = {
  pinned: 'A pinned memory is given to the agent at every start.',
  retired: 'A retired memory is kept here as history, and is not recalled.',
  deleted: 'A deleted memory can be restored from here, until it is erased.',
};

function NoResults(): ReactNode {
  const { q, filters } = useMemory();
  const { kind } = filters;
  const narrowed = q.trim() !== '' || JSON.stringify(filters) !== JSON.stringify({ ...NO_FILTERS, kind });
  if (!narrowed && isList(kind))
    return <Empty icon={BookOpen} title={`No ${kind} memories`} text={EMPTY_LISTS[kind]} />;
  if (narrowed || kind !== 'all')
    return (
      <Empty icon={SearchX} title="Nothing matches" text="Try other words, fewer filters or another project.">
        <Button onClick={() => useMemory.setState({ q: '', filters: NO_FILTERS })}>Clear search and filters</Button>
      </Empty>
    );
  return (
    <Empty icon={BookOpen} title="No memories yet" text="They gather as the agent works. You can also bring them in.">
      <Button look="primary" onClick={() => openImport('history')}>
        Import history…
      </Button>
      <Button onClick={() => openImport('notes')}>Import notes…</Button>
    </Empty>
  );
}
