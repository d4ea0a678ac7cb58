import type { Command, WorkerState } from '../worker/contract/host.ts';
import type { Status } from '../worker/contract/status.ts';
import { count } from '../worker/contract/wording.ts';
import type { TrayIcon } from './icons.ts';

/** What the tray and the notifications are drawn from. `status` is there while a worker runs. */
export interface Condition {
  worker: WorkerState;
  status: Status | undefined;
}

interface Trouble {
  /** The same for as long as the cause is. */
  key: string;
  title: string;
  body: string;
  /** The view that shows the cause. */
  opens: Command;
}

export function iconOf({ worker, status }: Condition): TrayIcon {
  if (!status) return 'reason' in worker ? 'failing' : 'idle';
  return status.capturePaused && status.health !== 'failing' ? 'paused' : status.health;
}

export function headlineOf({ worker, status }: Condition): string {
  if (worker.state === 'locked') return 'Another Cairn holds the data folder';
  if (worker.state === 'stopped') return 'The worker has stopped';
  if (worker.state === 'restarting') return 'The worker crashed and is restarting';
  if (!status) return 'Starting';
  if (status.paused) return 'The queue is paused';
  if (status.health === 'failing') return 'Needs attention';
  if (status.capturePaused) return 'Capture is paused';
  if (status.health === 'working') return 'Working';
  return status.messages.failed > 0 ? 'Needs attention' : 'Up to date';
}

export function countsOf({ messages: { pending, failed, summarized } }: Status): string {
  return `${count(pending)} pending, ${count(failed)} failed, ${count(summarized)} summarized`;
}

function troublesOf({ worker, status }: Condition): Trouble[] {
  if (worker.state === 'stopped' || worker.state === 'locked') {
    return [{ key: worker.state, title: "Cairn's worker is not running", body: worker.reason, opens: 'activity' }];
  }
  if (!status) return [];
  const { paused, problems, health } = status;
  const troubles = problems.map(({ key, message }): Trouble => ({
    key,
    title: 'Cairn needs attention',
    body: message,
    opens: 'activity',
  }));
  if (paused)
    troubles.push({ key: `paused:${paused.cause}`, title: 'Cairn is paused', body: paused.reason, opens: 'activity' });
  if (health === 'failing' && troubles.length === 0) {
    troubles.push({
      key: 'failed',
      title: 'Cairn could not summarize some work',
      body: countsOf(status),
      opens: 'failures',
    });
  }
  return troubles;
}

/**
 * Returns a function that picks, from each new condition, the troubles that the user has not been told of. A trouble
 * is over only once the queue has caught up without it, so one that comes and goes with each retry is told once.
 */
export function newTroubles(): (condition: Condition) => Trouble[] {
  const told = new Set<string>();
  return (condition) => {
    const troubles = troublesOf(condition);
    const fresh = troubles.filter(({ key }) => !told.has(key));
    if (condition.status?.messages.pending === 0) told.clear();
    for (const { key } of troubles) told.add(key);
    return fresh;
  };
}
