import clsx from 'clsx';
import { useEffect, useState, type ReactNode } from 'react';
import type { Highlight } from '../../worker/contract/search.ts';
import { briefTime, elapsed, fullTime } from './format.ts';

/** One line of captured text, in its own direction, cut with an ellipsis. */
export function Line(props: { text: string; marks?: Highlight[]; className?: string }): ReactNode {
  const { text, marks = [], className } = props;
  return (
    <span className={clsx('line', className)} dir="auto" title={text}>
      {marks.flatMap(([start, end], index) => [
        text.slice(marks[index - 1]?.[1] ?? 0, start),
        <mark key={start}>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </span>
  );
}

export function Title({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <h2 className={clsx('title', text.length > 90 && 'long', className)} dir="auto">
      {text}
    </h2>
  );
}

/** Plain text in which only `backticks` mean something. */
export function Ticked({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Time({ at, full }: { at: number; full?: boolean }): ReactNode {
  return <time title={fullTime(at)}>{full ? fullTime(at) : briefTime(at)}</time>;
}

export function Elapsed({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setTimeout(() => setNow(Date.now()), 1000);
    return () => clearTimeout(timer);
  }, [now]);
  return <time>{elapsed(now - since)}</time>;
}

const FOLD = { characters: 1200, lines: 16 };

/** Shows the start of a long text, and the rest on request. */
export function Folded({ text, children }: { text: string; children: (shown: string) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const start = text.slice(0, FOLD.characters).split('\n', FOLD.lines).join('\n').toWellFormed();
  if (start.length >= text.trimEnd().length) return children(text);
  return (
    <>
      {children(open ? text : `${start}…`)}
      <button type="button" className="link small" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? 'Show less' : 'Show all'}
      </button>
    </>
  );
}

/** Captured text exactly as it is. */
export function Verbatim({ text, prose }: { text: string; prose?: boolean }): ReactNode {
  return (
    <Folded text={text}>
      {(shown) => (
        <pre className={prose ? 'plain' : 'code'} dir="auto">
          {shown}
        </pre>
      )}
    </Folded>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="section">
      <h3>{title}</h3>
      {children}
    </div>
  );
}
