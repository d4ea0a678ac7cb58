import { once } from 'node:events';
import { statfsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { reasonOf } from '../contract/rpc.ts';
import { size } from '../contract/wording.ts';
import type { Core } from '../core/core.ts';
import { fine, wrong, type Finding } from '../agents/kit/finding.ts';

const LEAST_FREE_BYTES = 100e6;

/** The check reads the whole file in one call, so it gets a thread of its own and hooks do not wait for it. */
const QUICK_CHECK = `
  const { parentPort, workerData } = require('node:worker_threads');
  const connection = new (require(workerData.library))(workerData.path, { readonly: true });
  let verdict;
  try {
    verdict = connection.pragma('quick_check(1)', { simple: true });
  } catch (error) {
    verdict = error.message;
  }
  connection.close();
  parentPort.postMessage(verdict);
`;

export async function checkDatabase({ paths }: Core): Promise<Finding> {
  const workerData = { library: createRequire(import.meta.url).resolve('better-sqlite3'), path: paths.database };
  const [verdict] = await once(new Worker(QUICK_CHECK, { eval: true, workerData }), 'message');
  if (verdict !== 'ok') {
    return wrong(
      `${paths.database} is damaged: ${reasonOf(verdict).replace(/\s+/g, ' ')}`,
      'Try `cairn export`, which works if only an index is damaged. Then quit Cairn, move cairn.db away, and import your latest export.',
    );
  }
  const { bavail, bsize } = statfsSync(paths.data);
  return bavail * bsize < LEAST_FREE_BYTES
    ? wrong(`The disk has only ${size(bavail * bsize)} free.`, 'Free some space.')
    : fine(`Sound, ${size(statSync(paths.database).size)}, at ${paths.database}.`);
}
