import type { ReactNode } from 'react';
import type { HeldConversation } from '../../worker/contract/activity.ts';
import { heldNote, heldStillNote, localTime, plural, WHY_HELD } from '../../worker/contract/wording.ts';
import { act } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Await, Notice } from '../ui/states.tsx';
import { Line } from '../ui/text.tsx';

export function HeldTurnsBanner(): ReactNode {
  const turns = useWorker(({ status }) => status.heldTurns);
  if (turns === 0) return null;
  return (
    <Notice tone="warn" title={heldNote(turns)} text="Cairn may have been switched off at the time.">
      <Button onClick={() => openDialog(<HeldTurnsDialog />)}>Decide…</Button>
    </Notice>
  );
}

function HeldTurnsDialog(): ReactNode {
  const held = useRequest('held.list', {});
  const all = held.value ?? [];
  return (
    <Dialog title="Turns that are held out" text={`${WHY_HELD} Keeping them out cannot be undone.`}>
      <Await loaded={held}>
        {(conversations) => (
          <ul className="stack held-turns">
            {conversations.map((one) => (
              <li key={one.sessionId} className="inline">
                <div className="grow">
                  <Line text={one.title ? `${one.project}: ${one.title}` : one.project} />
                  <p className="muted">
                    {plural(one.turns, 'turn')} from {localTime(one.firstAt)}
                  </p>
                </div>
                {all.length > 1 && <Answers about={[one]} />}
              </li>
            ))}
          </ul>
        )}
      </Await>
      <DialogButtons close="Later">{all.length > 0 && <Answers about={all} isAll />}</DialogButtons>
    </Dialog>
  );
}

function Answers({ about, isAll }: { about: HeldConversation[]; isAll?: boolean }): ReactNode {
  const sessionIds = about.map(({ sessionId }) => sessionId);
  const scope = about.length > 1 ? ' all' : '';
  const answered = (text: string, failed = false): void => {
    toast({ text, failed });
    if (isAll && !failed) closeDialog();
  };
  const keepOut = (): Promise<void> =>
    act('held.keepOut', { sessionIds }, (turns) => answered(`Kept out ${plural(turns, 'turn')}`));
  const takeIn = (): Promise<void> =>
    act('held.takeIn', { sessionIds }, ({ taken, left }) =>
      answered(left > 0 ? heldStillNote(left) : `Took in ${plural(taken, 'turn')}`, left > 0),
    );
  return (
    <>
      <Button once look={isAll ? undefined : 'quiet'} onClick={keepOut}>
        Keep{scope} out
      </Button>
      <Button once look={isAll ? 'primary' : 'quiet'} onClick={takeIn}>
        Take{scope} in
      </Button>
    </>
  );
}
