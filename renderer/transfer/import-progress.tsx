import './transfer.css';
import type { ReactNode } from 'react';
import type { Import, Refused } from '../../worker/contract/imports.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { Button } from '../ui/button.tsx';
import { count, plural, size } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';

const MOST_REFUSALS = 100;

export function stageOf({ state, messages }: Import): 'reading' | 'summarizing' | 'stopped' | 'done' {
  if (state === 'running') return 'reading';
  if (state === 'stopped') return 'stopped';
  return messages.pending > 0 ? 'summarizing' : 'done';
}

const TITLES = { reading: 'Importing', summarizing: 'Summarizing', stopped: 'Import stopped', done: 'Import finished' };

export function ImportProgress({ of }: { of: Import }): ReactNode {
  const { id, files, bytes, messages, memories, refused } = of;
  const stage = stageOf(of);
  const all = Object.values(messages).reduce((sum, value) => sum + value);
  const read = bytes.total === 0 ? Number(stage === 'done') : bytes.done / bytes.total;
  const facts = [
    `${count(files.done)} of ${plural(files.total, 'file')}`,
    size(bytes.done),
    `${count(messages.summarized)} of ${plural(all, 'message')} summarized`,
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
        {(stage === 'reading' || stage === 'summarizing') && (
          <Button onClick={() => act('imports.stop', { id })}>Stop import</Button>
        )}
      </div>
      <progress aria-label="Import" value={read * (1 - (messages.pending + messages.cancelled) / (2 * all || 1))} />
      <Refusals refused={refused} />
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

/** Every import under way, and the latest one if it was stopped. */
export function UnfinishedImports(): ReactNode {
  const { value: imports = [], error } = useRequest('imports.list', {});
  if (error) return <Notice tone="bad" text={error} />;
  const latest = Math.max(...imports.map(({ id }) => id));
  return imports
    .filter((one) => stageOf(one) !== 'done' && (one.state !== 'stopped' || one.id === latest))
    .map((one) => <ImportProgress key={one.id} of={one} />);
}
