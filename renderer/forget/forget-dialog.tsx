import type { ReactNode } from 'react';
import { act, type Args } from '../bridge/request.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Line } from '../ui/text.tsx';
import { toast } from '../bridge/toast-store.ts';

interface Props {
  what: keyof typeof ERASED;
  name: string;
  target: Args<'forget'>;
  onForgotten?: () => void;
}

const ERASED = {
  memory: 'The memory and the receipts that quote it are erased from the data folder.',
  conversation: 'Its messages, memories and receipts are erased from the data folder, and it is not imported again.',
  project: 'Its conversations, memories and receipts are erased from the data folder. Its own files are not touched.',
};

export function openForget(props: Props): void {
  openDialog(<ForgetDialog {...props} />);
}

function ForgetDialog({ what, name, target, onForgotten }: Props): ReactNode {
  const forget = (): Promise<void> =>
    act('forget', target, () => {
      closeDialog();
      onForgotten?.();
      toast({ text: `The ${what} was forgotten` });
    });
  return (
    <Dialog title={`Forget this ${what}?`} text={`${ERASED[what]} This cannot be undone.`}>
      <div className="card inline">
        <Line text={name} />
      </div>
      <DialogButtons>
        <Button look="danger" onClick={forget}>
          Forget for good
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
