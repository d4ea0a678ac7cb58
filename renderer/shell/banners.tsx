import type { ReactNode } from 'react';
import type { Pause } from '../../worker/contract/status.ts';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { openSettings } from '../state/settings.ts';
import { Button } from '../ui/button.tsx';
import { briefTime, compact } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';

const LEAST_RAISED_CAP = 500_000;

/** What is holding Cairn up, above every view. */
export function Banners(): ReactNode {
  const worker = useHost((host) => host?.worker);
  const { paused, capturePaused, problems } = useWorker(({ status }) => status);
  return (
    <div className="banners">
      {worker?.state === 'restarting' && <Notice tone="bad" title="Restarting." text={worker.reason} />}
      {paused && <Paused pause={paused} />}
      {capturePaused && (
        <Notice tone="warn" title="Capture is paused." text="Work done now is not recorded, and never will be.">
          <Button onClick={() => act('capture.pause', { paused: false })}>Resume capture</Button>
        </Notice>
      )}
      {problems.map(({ key, message }) => (
        <Notice key={key} tone="bad" text={message}>
          <Button onClick={() => openSettings('Diagnostics')}>Diagnose</Button>
        </Notice>
      ))}
    </div>
  );
}

function Paused({ pause: { cause, reason, retryAt } }: { pause: Pause }): ReactNode {
  const raised = useWorker(({ settings }) => Math.max(settings.budget.dailyTokens * 2, LEAST_RAISED_CAP));
  return (
    <Notice tone="warn" title="The queue is paused." text={reason}>
      {cause === 'budget' ? (
        <Button onClick={() => changeSettings({ budget: { dailyTokens: raised } })}>
          Raise cap to {compact(raised)}
        </Button>
      ) : (
        <Button title={`The next try is at ${briefTime(retryAt)}`} onClick={() => act('queue.probe', {})}>
          Try now
        </Button>
      )}
      {cause !== 'storage' && <Button onClick={() => act('queue.processLocally', {})}>Process locally</Button>}
      {cause === 'provider' && <Button onClick={() => openSettings('Observer')}>Change observer</Button>}
    </Notice>
  );
}
