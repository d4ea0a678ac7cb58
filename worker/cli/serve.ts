import { once } from 'node:events';
import { Refusal } from '../contract/rpc.ts';
import type { Status } from '../contract/status.ts';
import { readLiveEndpoint } from '../core/endpoint.ts';
import { releaseMemoryWhenQuiet } from '../core/idle-memory.ts';
import type { Context } from './link.ts';
import { print, printJson, say, stopSignal } from './terminal.ts';

export async function serve({ env, paths, json, loadWorker }: Context): Promise<void> {
  const holder = readLiveEndpoint(paths);
  if (holder) {
    throw new Refusal(
      `Another Cairn is already running on ${paths.data} (process ${holder.pid}, port ${holder.port}). Quit it first.`,
    );
  }
  const { startWorker } = await loadWorker();
  const takenOver = new AbortController();
  const stop = AbortSignal.any([stopSignal(), takenOver.signal]);
  const stopped = once(stop, 'abort');
  const tell = troubleTeller();
  const noteWork = releaseMemoryWhenQuiet();
  const worker = await startWorker({
    env,
    mode: 'serve',
    onEvent(_name, event) {
      noteWork();
      if ('status' in event) tell(event.status);
    },
    onShutdownRequest: () => takenOver.abort(),
  });

  if (json) printJson({ port: worker.port, pid: process.pid, home: paths.data });
  else print(`Cairn is listening on 127.0.0.1:${worker.port}, with its data in ${paths.data}. Ctrl-C stops it.`);
  await stopped;
  await worker.close();
  if (!json) print(takenOver.signal.aborted ? 'Stopped on request.' : 'Stopped.');
}

/** With no window, the terminal or the journal is where a pause or a problem is seen. Each is told once. */
function troubleTeller(): (status: Status) => void {
  let told: string[] = [];
  return ({ paused, problems, messages }) => {
    const troubles = [
      ...(paused ? [`The queue is paused: ${paused.reason}`] : []),
      ...(messages.failed > 0 ? ['Some messages have failed. `cairn doctor` says why.'] : []),
      ...problems.map(({ message }) => message),
    ];
    for (const trouble of troubles) if (!told.includes(trouble)) say(trouble);
    told = troubles;
  };
}
