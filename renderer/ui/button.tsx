import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type MouseEvent, type ReactNode } from 'react';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Ignores the second click of a double click, which would hit the row that has moved into this one's place. */
  once?: boolean;
  /** While a promise that it returns is open, the button spins and ignores clicks. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({ look, icon: Icon, once, onClick, className, children, ...rest }: ButtonProps): ReactNode {
  const [busy, setBusy] = useState(false);

  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (busy || (once && event.detail > 1)) return;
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
