// Table elements cannot be placed freely, the grid takes the keys for its rows, and no compiler memoizes this file.
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, react/incompatible-library */
import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useCallback, useEffect, useId, useRef, type KeyboardEvent, type ReactNode } from 'react';

export interface Row {
  key: string;
  height: number;
  /** Absent on a heading. */
  select?: () => void;
  render: () => ReactNode;
}

interface Props {
  label: string;
  rows: Row[];
  selected: string | null;
  /** Given while there is a further page. */
  onNearEnd?: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

const ROWS_AHEAD = 15;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** Selects the row that a key leads to, and says whether it was such a key. */
export function moveSelection(rows: Row[], selected: string | null, key: string): boolean {
  const step = STEPS[key];
  if (step === undefined) return false;
  const choices = rows.filter((row) => row.select);
  const from = choices.findIndex((row) => row.key === selected);
  choices[Math.max(0, Math.min(choices.length - 1, from + step))]?.select?.();
  return true;
}

/** A grid and not a listbox, since a row may hold buttons. */
export function VirtualList({ label, rows, selected, onNearEnd, onKeyDown }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rows[index]?.height ?? 0,
    // Heights are read again only when this function changes.
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 6,
  });
  const shown = virtualizer.getVirtualItems();
  const selectedIndex = rows.findIndex((row) => row.key === selected);

  const nearEnd = (shown.at(-1)?.index ?? 0) >= rows.length - ROWS_AHEAD;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, rows.length, onNearEnd]);

  const revealed = useRef<string>(null);
  useEffect(() => {
    if (revealed.current !== selected && selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex);
    revealed.current = selected;
  }, [selected, selectedIndex, virtualizer]);

  // A view that was opened by a shortcut has nothing in focus, and the arrow keys should work at once.
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus({ focusVisible: false });
  }, []);

  function keyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    if (moveSelection(rows, selected, event.key)) event.preventDefault();
    else onKeyDown?.(event);
  }

  return (
    <div
      ref={scroller}
      className="list"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={onNearEnd ? -1 : rows.length}
      aria-activedescendant={shown.some(({ index }) => index === selectedIndex) ? id + selectedIndex : undefined}
      onKeyDown={keyDown}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ index, key, start, size }) => (
          <div
            key={key}
            id={id + index}
            role="row"
            className={clsx('row', rows[index]?.select && 'selectable')}
            aria-rowindex={index + 1}
            aria-selected={rows[index]?.select && index === selectedIndex}
            style={{ height: size, transform: `translateY(${start}px)` }}
            onClick={rows[index]?.select}
          >
            <div role="gridcell">{rows[index]?.render()}</div>
          </div>
        ))}
      </div>
    </div>
  );
}
