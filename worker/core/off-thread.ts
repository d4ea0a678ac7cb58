import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { reasonOf, Refusal, valueOf, type Reply } from '../contract/rpc.ts';

/** Runs a script that calls `answerWith` on a thread of its own, so that hooks do not wait for it. The bytes move there. */
export async function offThread<Output>(
  script: string,
  bytes: Uint8Array<ArrayBuffer>,
  options?: unknown,
): Promise<Output> {
  const thread = new Worker(script, { workerData: [bytes, options], transferList: [bytes.buffer] });
  const [reply] = (await once(thread, 'message')) as [Reply<Output>];
  return valueOf(reply);
}

export function answerWith(work: (bytes: Uint8Array, options: never) => unknown): void {
  const answer = (reply: Reply<unknown>): void => parentPort?.postMessage(reply, []);
  try {
    answer({ ok: true, value: work(...(workerData as [Uint8Array, never])) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    answer({ ok: false, reason: reasonOf(error) });
  }
}
