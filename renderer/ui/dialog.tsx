import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';

/** The one dialog that is open. */
export const useDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

export function openDialog(dialog: ReactNode): void {
  useDialog.setState({ dialog });
}

export function closeDialog(): void {
  openDialog(null);
}

interface Props {
  title: string;
  text?: string;
  /** No heading and no padding. */
  bare?: boolean;
  /** A click outside leaves it open, so that typed text is not lost. */
  sticky?: boolean;
  children: ReactNode;
}

/** The backdrop is ours because Radix's overlay injects a style element, which the page's policy forbids. */
export function Dialog({ title, text, bare, sticky, children }: Props): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <div className="backdrop">
          <Radix.Content
            className={bare ? 'dialog bare' : 'dialog'}
            {...(!text && { 'aria-describedby': undefined })}
            onInteractOutside={(event) => sticky && event.preventDefault()}
            onCloseAutoFocus={() => {
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
          >
            <Radix.Title className={bare ? 'unseen' : 'wrap'}>{title}</Radix.Title>
            {text && <Radix.Description className="muted wrap">{text}</Radix.Description>}
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogButtons({ close = 'Cancel', children }: { close?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="cluster end">
      <Button onClick={closeDialog}>{close}</Button>
      {children}
    </div>
  );
}
