import './report.css';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { TextLine } from '../../worker/contract/text-lines.ts';
import { openMemory } from '../state/memory.ts';
import { closeDialog } from '../ui/dialog.tsx';
import { Ticked } from '../ui/text.tsx';

/** How a report's wording begins a heading, an item, an item below it, or a further line of an item. Captured text only follows it. */
const OPENING = /^(?:#+ |(?: {2})?- | {2})?/;

/** The lines of a recap or of a file's story, without their title. A line leads to the memory that it comes from. */
export function Report({ lines }: { lines: TextLine[] }): ReactNode {
  return (
    <div className="report">
      {lines
        .filter(({ text }) => text !== '' && !text.startsWith('# '))
        .map((line, index) => (
          <ReportLine key={index} line={line} />
        ))}
    </div>
  );
}

function ReportLine({ line: { text, tone, aside, memoryId } }: { line: TextLine }): ReactNode {
  const opening = OPENING.exec(text)?.[0] ?? '';
  const className = clsx('wrap', {
    item: opening.endsWith('- '),
    nested: opening === '  - ',
    further: opening === '  ',
    warn: tone === 'open',
  });
  const content = (
    <>
      <Ticked text={text.slice(opening.length)} />
      <span className="muted small">{aside}</span>
    </>
  );
  if (opening === '## ') return <h3 className="wrap">{content}</h3>;
  if (opening === '### ') return <h4 className="wrap">{content}</h4>;
  if (memoryId === undefined) return <p className={className}>{content}</p>;
  const open = (): void => {
    closeDialog();
    openMemory(memoryId);
  };
  return (
    <button type="button" className={className} onClick={open}>
      {content}
    </button>
  );
}
