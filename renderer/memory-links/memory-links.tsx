import type { ReactNode } from 'react';
import type { MemoryBrief } from '../../worker/contract/memory.ts';
import { Line } from '../ui/text.tsx';
import { KindIcon } from './kinds.tsx';
import { openMemory } from '../state/memory.ts';

type Linked = Pick<MemoryBrief, 'id' | 'kind' | 'type' | 'title' | 'current'>;

export function MemoryLinks({ memories }: { memories: Linked[] }): ReactNode {
  return (
    <div className="jumps">
      {memories.map((memory) => (
        <button key={memory.id} type="button" className="jump" onClick={() => openMemory(memory.id)}>
          <KindIcon of={memory} />
          <Line className={memory.current ? 'grow' : 'grow muted'} text={memory.title} />
          {!memory.current && <span className="muted small">superseded</span>}
        </button>
      ))}
    </div>
  );
}
