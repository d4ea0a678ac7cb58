import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type ComponentProps, type MouseEvent, type ReactNode } from 'react';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Ignores the second click of a double click, which would hit the row that has moved into this one's place. */
  once?: boolean;
  /** While a promise that it returns is open, the button spins and ignores clicks. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

/** A button that goes with what it acted on leaves the focus in the view. A dialog gives it back by itself. */
function handFocusOn(button: HTMLElement | null): void {
  if (!button || button !== document.activeElement || !button.closest('main')) return;
  const around = button.parentElement?.closest<HTMLElement>('.list, .scroller');
  queueMicrotask(() => {
    if (document.activeElement !== document.body) return;
    const next = around?.isConnected ? around : document.querySelector<HTMLElement>('main :is(.list, .scroller)');
    next?.focus({ preventScroll: true, focusVisible: false });
  });
}

export function Button({ look, icon: Icon, once, onClick, className, children, ...rest }: ButtonProps): ReactNode {
  const [busy, setBusy] = useState(false);
  const clicked = useRef<HTMLElement>(null);
  useLayoutEffect(() => () => handFocusOn(clicked.current), []);

  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (busy || (once && event.detail > 1)) return;
    clicked.current = event.currentTarget;
    const work = onClick?.(event);
    if (!(work instanceof Promise)) return;
    setBusy(true);
    void work.finally(() => setBusy(false));
  }

  return (
    <button type="button" className={clsx('button', look, className)} aria-busy={busy} onClick={click} {...rest}>
      {Icon && <Icon />}
      {children}
      {busy && <LoaderCircle className="spin busy" />}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button look="quiet" aria-label={label} title={label} {...rest} className="square" />;
}
