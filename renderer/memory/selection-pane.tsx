import { Archive, ArchiveRestore, Eraser, Pin, PinOff, Share2, Trash2, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../worker/contract/wording.ts';
import { openForget } from '../forget/forget-dialog.tsx';
import type { Curation } from '../memory-links/curate.ts';
import { KindIcon } from '../memory-links/kinds.tsx';
import { useMemory } from '../state/memory.ts';
import { openShare } from '../transfer/export-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { Line, Title } from '../ui/text.tsx';
import { Scroller } from '../ui/view.tsx';
import type { Found } from './use-results.ts';

type Action = [label: string, icon: LucideIcon, curation: Curation];

const DELETE: Action = ['Delete', Trash2, 'delete'];
const ACTIONS: Record<'current' | 'retired' | 'deleted', Action[]> = {
  current: [['Pin', Pin, 'pin'], ['Unpin', PinOff, 'unpin'], ['Retire', Archive, 'retire'], DELETE],
  retired: [['Restore', ArchiveRestore, 'unretire'], DELETE],
  deleted: [['Restore', ArchiveRestore, 'undelete']],
};

/** Several memories, or a deleted one, with what can be done to them. */
export function SelectionPane({
  memories,
  change,
}: {
  memories: Found[];
  change: (curation: Curation) => unknown;
}): ReactNode {
  const kind = useMemory(({ filters }) => filters.kind);
  const forget = (): void =>
    openForget({
      what: memories.length === 1 ? 'memory' : 'selection',
      target: { memoryIds: memories.map(({ id }) => id) },
      onForgotten: () => useMemory.setState({ selected: null }),
    });
  return (
    <div className="pane">
      <Scroller label="Selection">
        <Title text={`${plural(memories.length, 'memory', 'memories')} selected`} />
        {kind === 'deleted' && <Notice tone="info" text="A deleted memory is erased within two days." />}
        <div className="cluster">
          {ACTIONS[kind === 'retired' || kind === 'deleted' ? kind : 'current'].map(([label, icon, curation]) => (
            <Button key={label} icon={icon} once disabled={memories.length === 0} onClick={() => change(curation)}>
              {label}
            </Button>
          ))}
          {kind !== 'retired' && kind !== 'deleted' && (
            <Button icon={Share2} disabled={memories.length === 0} onClick={() => openShare(memories)}>
              Share…
            </Button>
          )}
          <Button icon={Eraser} disabled={memories.length === 0} onClick={forget}>
            Forget…
          </Button>
        </div>
        <div className="stack">
          {memories.map((memory) => (
            <div key={memory.id} className="inline">
              <KindIcon of={memory} />
              <Line text={memory.title} />
            </div>
          ))}
          {memories.length === 1 && <p className="wrap muted">{memories[0]?.snippet}</p>}
        </div>
      </Scroller>
    </div>
  );
}
