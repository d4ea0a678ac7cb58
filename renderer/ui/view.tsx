import type { ReactNode } from 'react';

/** A view's frame: its name and controls in a bar, and the rest below. */
export function ViewFrame({
  title,
  bar,
  children,
}: {
  title: string;
  bar?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="view">
      <header className="bar">
        <h1>{title}</h1>
        {bar}
      </header>
      {children}
    </div>
  );
}

/** A region that scrolls, and so must be reachable by keyboard. */
export function Scroller(props: { label: string; className?: string; children: ReactNode }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <section className="scroller" aria-label={props.label} tabIndex={0}>
      <div className={props.className ?? 'page'}>{props.children}</div>
    </section>
  );
}
