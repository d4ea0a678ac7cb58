// The entry of the thread on which the app runs its worker. An uncaught error ends the thread, and the host hears of it.
import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '../worker/contract/rpc.ts';
import type { Keys } from '../worker/core/core.ts';
import { FolderLocked } from '../worker/db/lock.ts';
import { startWorker, type Worker } from '../worker/worker.ts';
import type { FromThread, ToThread } from './thread-messages.ts';

const post = (message: FromThread): void => parentPort?.postMessage(message);

// Electron only warns of these, which would leave a worker that looks well and has stopped doing part of its job.
process.on('unhandledRejection', (error) => {
  throw error;
});

async function obey(worker: Worker, message: ToThread): Promise<void> {
  switch (message.type) {
    case 'request':
      return post({ type: 'reply', id: message.id, reply: await worker.request(message.name, message.args as never) });
    case 'keys':
      return worker.setKeys(message.keys);
    case 'rescan':
      return worker.rescan();
    case 'close':
      await worker.close();
      process.exit();
  }
}

try {
  const worker = await startWorker({
    env: process.env,
    mode: 'serve',
    keys: workerData as Keys,
    onEvent: (name, event) => post({ type: 'event', name, event } as FromThread),
  });
  // Messages that came while the worker was starting have waited in the port.
  parentPort?.on('message', (message: ToThread) => void obey(worker, message));
  post({ type: 'started' });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  post({ type: 'refused', locked: error instanceof FolderLocked, reason: error.message });
  process.exit();
}
