import { openMemory } from '../state/memory.ts';
import { closeDialog } from '../ui/dialog.tsx';
import './transfer.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Import, Refused } from '../../worker/contract/imports.ts';
import { conflictsNote, count, plural, size } from '../../worker/contract/wording.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';

const MOST_REFUSALS = 100;

export function stageOf({ state, messages }: Import): 'reading' | 'summarizing' | 'stopped' | 'done' {
  if (state === 'running') return 'reading';
  if (state === 'stopped') return 'stopped';
  return messages.pending > 0 ? 'summarizing' : 'done';
}

const underWay = (one: Import): boolean => ['reading', 'summarizing'].includes(stageOf(one));

const TITLES = { reading: 'Importing', summarizing: 'Summarizing', stopped: 'Import stopped', done: 'Import finished' };

export function ImportProgress({ of, hide }: { of: Import; hide?: () => void }): ReactNode {
  const { id, files, bytes, messages, memories, refused } = of;
  const stage = stageOf(of);
  const all = Object.values(messages).reduce((sum, value) => sum + value);
  const read = bytes.total === 0 ? Number(stage === 'done') : bytes.done / bytes.total;
  const facts = [
    `${count(files.done)} of ${plural(files.total, 'file')}`,
    size(bytes.done),
    all > 0 && `${count(messages.summarized)} of ${plural(all, 'message')} summarized`,
    messages.failed > 0 && `${count(messages.failed)} failed`,
    memories > 0 && `${plural(memories, 'memory', 'memories')} brought over`,
  ];
  return (
    <div className="stack import">
      <div className="inline">
        <p className="grow small">
          <strong>{TITLES[stage]}</strong> <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
        </p>
        {stage === 'stopped' && <Button onClick={() => act('imports.resume', { id })}>Resume import</Button>}
        {!underWay(of) && hide && <IconButton icon={X} label="Hide this import" onClick={hide} />}
        {underWay(of) && <Button onClick={() => act('imports.stop', { id })}>Stop import</Button>}
      </div>
      <progress aria-label="Import" value={read * (1 - (messages.pending + messages.cancelled) / (2 * all || 1))} />
      <Refusals refused={refused} />
      <Conflicts conflicts={of.conflicts} />
    </div>
  );
}

function Conflicts({ conflicts = [] }: Pick<Import, 'conflicts'>): ReactNode {
  if (conflicts.length === 0) return null;
  const open = (id: number): void => {
    closeDialog();
    openMemory(id);
  };
  return (
    <div className="refusals small">
      <p className="warn">{conflictsNote(conflicts.length)}</p>
      {conflicts.slice(0, MOST_REFUSALS).map(({ id, title }) => (
        <p key={id}>
          <button type="button" className="link wrap" onClick={() => open(id)}>
            {title}
          </button>
        </p>
      ))}
    </div>
  );
}

export function Refusals({ refused }: { refused: Refused[] }): ReactNode {
  if (refused.length === 0) return null;
  return (
    <details className="refusals small">
      <summary className="warn">{plural(refused.length, 'file')} cannot be imported</summary>
      {refused.slice(0, MOST_REFUSALS).map(({ path, reason }) => (
        <p key={path} className="wrap">
          <code>{path}</code> <span className="muted">{reason}</span>
        </p>
      ))}
    </details>
  );
}

const useSeen = create<{ upTo: number }>()(persist(() => ({ upTo: 0 }), { name: 'imports-seen' }));

/** Every import under way; and until it is hidden, the latest one if it was stopped, left files out or met a conflict. */
export function UnfinishedImports(): ReactNode {
  const { value: imports = [], error } = useRequest('imports.list', {});
  const { upTo } = useSeen();
  if (error) return <Notice tone="bad" text={error} />;
  const latest = imports.toSorted((a, b) => a.id - b.id).at(-1);
  const incomplete = (one: Import): boolean =>
    one.state === 'stopped' || one.refused.length > 0 || Boolean(one.conflicts?.length);
  return imports
    .filter((one) => underWay(one) || (one === latest && one.startedAt > upTo && incomplete(one)))
    .map((one) => <ImportProgress key={one.id} of={one} hide={() => useSeen.setState({ upTo: one.startedAt })} />);
}
