import { CircleAlert, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkerState } from '../../worker/contract/host.ts';
import { act } from '../bridge/request.ts';
import { Button } from '../ui/button.tsx';
import { Logo } from '../ui/logo.tsx';
import { Empty } from '../ui/states.tsx';

const MEANWHILE = 'Your agents carry on without their memory. Cairn catches up from their history when it runs again.';

/** The whole window, while there is no worker to ask. */
export function WorkerDown({ worker, error }: { worker?: WorkerState; error?: string }): ReactNode {
  const reason = worker && 'reason' in worker ? worker.reason : error;
  const restart = (): Promise<void> => act('host.restartWorker', {});
  return (
    <main className="alone">
      <h1 className="unseen">Cairn</h1>
      {worker?.state === 'locked' ? (
        <Empty
          icon={Lock}
          title="Cairn is already running without a window"
          text={`${reason} Taking over stops that one, and its work goes on here.`}
        >
          <Button look="primary" onClick={() => act('host.takeOver', {})}>
            Take over
          </Button>
          <Button onClick={restart}>Try again</Button>
        </Empty>
      ) : reason === undefined ? (
        <output className="empty starting" aria-label="Starting">
          <Logo />
        </output>
      ) : (
        <Empty icon={CircleAlert} title="The worker has stopped" text={`${reason}\n\n${MEANWHILE}`}>
          <Button look="primary" onClick={restart}>
            Restart worker
          </Button>
          <Button onClick={() => act('host.showLogs', {})}>Show logs</Button>
        </Empty>
      )}
    </main>
  );
}
