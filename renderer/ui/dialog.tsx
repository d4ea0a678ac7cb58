import { Dialog as Radix } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { setUnsaved } from '../bridge/unsaved.ts';
import { Button } from './button.tsx';
import { Notice } from './states.tsx';

/** The one dialog that is open. A `sticky` one holds typed text, so no stray click or command closes it, and Esc asks. */
export const useDialog = create<{ dialog: ReactNode; sticky: boolean }>(() => ({ dialog: null, sticky: false }));

export function openDialog(dialog: ReactNode, { sticky = false } = {}): void {
  useDialog.setState({ dialog, sticky });
}

export function closeDialog(): void {
  openDialog(null);
}

interface Props {
  title: string;
  text?: string;
  /** No heading and no padding. */
  bare?: boolean;
  children: ReactNode;
}

/** The backdrop is ours because Radix's overlay injects a style element, which the page's policy forbids. */
export function Dialog({ title, text, bare, children }: Props): ReactNode {
  const { sticky } = useDialog();
  const [opener] = useState(document.activeElement);
  const [typed, setTyped] = useState(false);
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    setUnsaved('dialog', sticky && typed);
    return () => setUnsaved('dialog', false);
  }, [sticky, typed]);
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <div className="backdrop">
          <Radix.Content
            className={bare ? 'dialog bare' : 'dialog'}
            {...(!text && { 'aria-describedby': undefined })}
            onInteractOutside={(event) => sticky && event.preventDefault()}
            onInput={() => setTyped(true)}
            onEscapeKeyDown={(event) => {
              if (!sticky || !typed) return;
              event.preventDefault();
              setAsking(!asking);
            }}
            onCloseAutoFocus={() => {
              if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            }}
          >
            <Radix.Title className={bare ? 'unseen' : 'wrap'}>{title}</Radix.Title>
            {text && <Radix.Description className="muted wrap">{text}</Radix.Description>}
            {asking && (
              <div className="dialog-question">
                <Notice tone="warn" text="What you typed is not saved.">
                  <Button onClick={() => setAsking(false)}>Keep editing</Button>
                  <Button look="danger" onClick={closeDialog}>
                    Discard
                  </Button>
                </Notice>
              </div>
            )}
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ButtonsProps {
  close?: string;
  /** Why the last try did not go through. */
  refusal?: string;
  children?: ReactNode;
}

/** They stay in sight while a long dialog scrolls. */
export function DialogButtons({ close = 'Cancel', refusal, children }: ButtonsProps): ReactNode {
  return (
    <div className="dialog-buttons whole stack">
      {refusal && <Notice tone="bad" text={refusal} />}
      <div className="cluster end">
        <Button onClick={closeDialog}>{close}</Button>
        {children}
      </div>
    </div>
  );
}
