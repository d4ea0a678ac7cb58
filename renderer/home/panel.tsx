import { useState, type ReactNode } from 'react';
import { count } from '../../worker/contract/wording.ts';
import { Ticked } from '../ui/text.tsx';

const SHOWN_AT_FIRST = 5;

/** A card with the first few of its rows, and the rest on request. */
export function Panel({ title, none, rows }: { title: string; none: string; rows: ReactNode[] }): ReactNode {
  const [all, setAll] = useState(false);
  return (
    <section className="card stack" aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 && <p className="muted">{none}</p>}
      {all ? rows : rows.slice(0, SHOWN_AT_FIRST)}
      {rows.length > SHOWN_AT_FIRST && (
        <button type="button" className="link small" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show all ${count(rows.length)}`}
        </button>
      )}
    </section>
  );
}

interface ItemProps {
  text: string;
  about: ReactNode;
  open: () => void;
  /** Its buttons. */
  children?: ReactNode;
}

export function PanelItem({ text, about, open, children }: ItemProps): ReactNode {
  return (
    <div className="inline">
      <button type="button" className="panel-item grow" onClick={open}>
        <span className="clamped wrap" dir="auto">
          <Ticked text={text} />
        </span>
        <span className="line muted small">{about}</span>
      </button>
      {children}
    </div>
  );
}
