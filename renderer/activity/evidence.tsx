import type { ReactNode } from 'react';
import type { Evidence } from '../../worker/contract/activity.ts';
import { Folded, Section, Verbatim } from '../ui/text.tsx';

const DIFF_LINES: Record<string, string> = { '+': 'added', '-': 'removed' };

/** What was captured of one message. */
export function EvidenceBody({ evidence: { kind, input, diff, text, isError } }: { evidence: Evidence }): ReactNode {
  return (
    <>
      {diff ? (
        <Section title="Change">
          <Folded text={diff}>{(shown) => <Diff text={shown} />}</Folded>
        </Section>
      ) : (
        input && (
          <Section title="Input">
            <Verbatim text={input} />
          </Section>
        )
      )}
      {text === null && !diff && (
        <p className="muted">There was no {kind === 'tool_use' ? 'output' : 'text'}, or it is no longer kept.</p>
      )}
      {text && (
        <Section title={kind !== 'tool_use' ? 'Text' : isError ? 'Error' : 'Output'}>
          <Verbatim text={text} prose={kind !== 'tool_use' && kind !== 'unreadable'} />
        </Section>
      )}
    </>
  );
}

function Diff({ text }: { text: string }): ReactNode {
  return (
    <pre className="code diff">
      {text.split('\n').map((line, index) => (
        <span key={index} className={DIFF_LINES[line.charAt(0)]}>
          {line || ' '}
        </span>
      ))}
    </pre>
  );
}
