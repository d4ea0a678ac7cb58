import type { ReactNode } from 'react';
import type { Injection } from '../../worker/contract/recall.ts';
import { openMemory } from '../state/memory.ts';
import { closeDialog } from '../ui/dialog.tsx';
import { Line, Section, Verbatim } from '../ui/text.tsx';

/** Which memories were chosen and why, then the text exactly as the agent gets it. */
export function InjectionBody({
  injection,
  heading = 'The exact text',
}: {
  injection: Injection;
  heading?: string;
}): ReactNode {
  const { memories, text } = injection;
  function open(id: number): void {
    closeDialog();
    openMemory(id);
  }
  return (
    <div className="stack">
      <div className="jumps">
        {memories.map(({ id, title, why }) => (
          <button key={id} type="button" className="jump" onClick={() => open(id)}>
            <Line className="grow" text={title} />
            <Line className="aside muted small" text={why} />
          </button>
        ))}
      </div>
      <Section title={heading}>
        <Verbatim text={text} />
      </Section>
    </div>
  );
}
