import { Refusal } from '../worker/contract/rpc.ts';
import { SECOND } from '../worker/core/clock.ts';
import type { Paths } from '../worker/core/paths.ts';
import { readLiveEndpoint } from '../worker/core/endpoint.ts';
import type { WorkerHost } from './worker-host.ts';

const PATIENCE_MS = 10 * SECOND;

/** Asks the `cairn serve` that holds the data folder to stop, and starts the app's worker in its place. */
export async function takeOver(host: WorkerHost, paths: Paths): Promise<void> {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  const endpoint = readLiveEndpoint(paths);
  if (endpoint) {
    const response = await fetch(`http://127.0.0.1:${endpoint.port}/api/shutdown`, {
      method: 'POST',
      headers: { authorization: `Bearer ${endpoint.token}` },
      signal: deadline,
    }).catch((cause: unknown) => {
      throw new Refusal(`The other Cairn (process ${endpoint.pid}) does not answer. End it, then try again.`, {
        cause,
      });
    });
    if (!response.ok) throw new Refusal(`The other Cairn (process ${endpoint.pid}) can only be quit by hand.`);
  }

  // Each start waits on the folder's lock for a moment, and the other worker may need several to let go.
  do await host.restart();
  while (host.state.state === 'locked' && endpoint && !deadline.aborted);
  if (host.state.state === 'locked') throw new Refusal(`${host.state.reason} Try again when it has finished.`);
}
