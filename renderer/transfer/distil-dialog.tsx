import type { ReactNode } from 'react';
import { openActivity } from '../state/activity.ts';
import { act, type Args } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { estimateText } from '../ui/format.ts';
import { Await, Notice } from '../ui/states.tsx';

export function openDistil(jobs: Args<'distil.start'>): void {
  openDialog(<DistilDialog jobs={jobs} />);
}

function DistilDialog({ jobs }: { jobs: Args<'distil.start'> }): ReactNode {
  const estimate = useRequest('distil.estimate', jobs);
  const start = (): Promise<void> =>
    act('distil.start', jobs, () => {
      closeDialog();
      openActivity('all');
    });
  return (
    <Dialog
      title="Distil with the model"
      text="What the local observer summarized is sent to the chosen model. It stays within the daily cap, and you can stop it at any time."
    >
      <Await loaded={estimate}>
        {(value) => (
          <Notice
            tone="info"
            text={value.jobs === 0 ? 'There is nothing left to distil.' : `${estimateText(value)}.`}
          />
        )}
      </Await>
      <DialogButtons>
        <Button look="primary" disabled={!estimate.value?.jobs} onClick={start}>
          Start distilling
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
