// Table elements cannot be placed freely, the grid takes the keys for its rows, and no compiler memoizes this file.
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, react/incompatible-library */
import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useCallback, useEffect, useId, useRef, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';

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
  /** Lets several rows be selected, with Ctrl, ⌘ or Shift. `keys` is empty while only `selected` is. */
  several?: { keys: string[]; set: (keys: string[]) => void };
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
export function VirtualList({ label, rows, selected, several, onNearEnd, onKeyDown }: Props): ReactNode {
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

  const chosen = new Set(several?.keys.length ? several.keys : [selected]);
  /** Where a range that is selected with Shift begins. */
  const anchor = useRef<string>(null);

  function selectRange(to: number): void {
    if (!several?.keys.length) anchor.current = selected;
    const from = Math.max(
      0,
      rows.findIndex(({ key }) => key === anchor.current),
    );
    rows[to]?.select?.();
    several?.set(rows.slice(Math.min(from, to), Math.max(from, to) + 1).map(({ key }) => key));
  }

  function click(event: MouseEvent, index: number): void {
    const row = rows[index];
    if (several && event.shiftKey) return selectRange(index);
    if (several && row && (event.ctrlKey || event.metaKey)) {
      anchor.current = row.key;
      const toggled = rows.filter(({ key }) => chosen.has(key) !== (key === row.key));
      if (toggled.length === 1) toggled[0]?.select?.();
      return several.set(toggled.map(({ key }) => key));
    }
    several?.set([]);
    row?.select?.();
  }

  function keyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const step = STEPS[event.key];
    if (event.ctrlKey || event.metaKey) {
      if (!several || event.key !== 'a') return;
      several.set(rows.map(({ key }) => key));
    } else if (several && event.shiftKey && step !== undefined) {
      selectRange(Math.max(0, Math.min(rows.length - 1, selectedIndex + step)));
    } else {
      if (step !== undefined || event.key === 'Escape') several?.set([]);
      if (!moveSelection(rows, selected, event.key)) return onKeyDown?.(event);
    }
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className="list"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable={several && true}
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
            className={clsx('row', rows[index]?.select && 'selectable', index === selectedIndex && 'active')}
            aria-rowindex={index + 1}
            aria-selected={rows[index]?.select && chosen.has(rows[index].key)}
            style={{ height: size, transform: `translateY(${start}px)` }}
            onClick={(event) => click(event, index)}
          >
            <div role="gridcell">{rows[index]?.render()}</div>
          </div>
        ))}
      </div>
    </div>
  );
}
