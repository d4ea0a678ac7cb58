import type { ReactNode } from 'react';
import type { Pause } from '../../worker/contract/status.ts';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { openSettings } from '../state/settings.ts';
import { Button } from '../ui/button.tsx';
import { briefTime, compact } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';
import { HeldTurnsBanner } from './held-turns.tsx';

/** Twice the cap, or more if the next call needs it, rounded up to two digits. */
function raisedCap(cap: number, neededCap = 0): number {
  const least = Math.max(cap * 2, neededCap, 100);
  const step = 10 ** (Math.floor(Math.log10(least)) - 1);
  return Math.ceil(least / step) * step;
}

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
      <HeldTurnsBanner />
      {problems.map(({ key, message }) => (
        <Notice key={key} tone="bad" text={message}>
          <Button onClick={() => openSettings('Diagnostics')}>Diagnose</Button>
        </Notice>
      ))}
    </div>
  );
}

function Paused({ pause: { cause, reason, retryAt, neededCap } }: { pause: Pause }): ReactNode {
  const raised = useWorker(({ settings }) => raisedCap(settings.budget.dailyTokens, neededCap));
  const text = cause === 'budget' ? `${reason} It resets at midnight.` : reason;
  return (
    <Notice tone="warn" title="The queue is paused." text={text}>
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
