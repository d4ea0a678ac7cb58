// The entry of the thread on which the app runs its worker. An uncaught error ends the thread, and the host hears of it.
import { parentPort, type MessagePort } from 'node:worker_threads';
import { Refusal } from '../worker/contract/rpc.ts';
import type { Keys } from '../worker/core/core.ts';
import { releaseMemoryWhenQuiet } from '../worker/core/idle-memory.ts';
import { FolderLocked } from '../worker/db/lock.ts';
import { startWorker, type Worker, type WorkerOptions } from '../worker/worker.ts';
import type { FromThread, ToThread } from './thread-messages.ts';

const host = parentPort as MessagePort;
const post = (message: FromThread): void => host.postMessage(message);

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
    case 'proxy':
      worker.core.systemProxy = message.address;
      return;
    case 'rescan':
      return worker.rescan();
    case 'close':
      await worker.close();
      process.exit();
  }
}

async function start(keys: Keys): Promise<Worker> {
  try {
    const noteWork = releaseMemoryWhenQuiet();
    const onEvent: WorkerOptions['onEvent'] = (name, event) => {
      noteWork();
      post({ type: 'event', name, event } as FromThread);
    };
    const worker = await startWorker({ env: process.env, mode: 'serve', keys, onEvent });
    post({ type: 'started' });
    return worker;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    post({ type: 'refused', locked: error instanceof FolderLocked, reason: error.message });
    return process.exit();
  }
}

// The code loads while Chromium starts, but no job may run before the keys have come from the keychain.
let started: Promise<Worker> | undefined;
host.on('message', (message: ToThread) => {
  if (started) void started.then((worker) => obey(worker, message));
  else if (message.type === 'keys') started = start(message.keys);
  else if (message.type === 'close') process.exit();
});
