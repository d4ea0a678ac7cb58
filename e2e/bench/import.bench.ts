import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve, status, succeed } from '../support/cairn.ts';
import { postHook } from '../support/hook.ts';
import { megabytesOf } from '../support/processes.ts';
import { CORPUS, createSandbox, FIXTURES, type Sandbox } from '../support/sandbox.ts';
import { atLeast, atMost, percentile, timed, type Benchmark } from './figures.ts';
import { eventMaker } from './load.ts';
import { scaleTranscripts } from './scale-transcripts.ts';

const MEGABYTES = { small: 5, usual: 200, large: 2000 };
const BETWEEN_HOOKS_MS = 25;

/** `cairn import` into a running worker, until all is summarized and searchable, while an agent's hooks go on. */
const benchmark: Benchmark = async (size) => {
  const sandbox = await createSandbox();
  try {
    const history = join(sandbox.home, 'history');
    const sample = CORPUS ? join(CORPUS, 'transcripts/claude') : join(FIXTURES, 'claude-code/transcripts');
    const { files, bytes } = scaleTranscripts(sample, history, MEGABYTES[size]);
    const rate = (ms: number): number => bytes / 1000 / ms;
    const floor = await timed(() => {
      for (const file of files) for (const line of readFileSync(file, 'utf8').split('\n')) if (line) JSON.parse(line);
    });

    const { pid } = await serve(sandbox);
    const runImport = (): Promise<string> => succeed(sandbox, ['import', history, '--json']);
    const importing = timed(runImport);
    const hooks = await hooksUntil(sandbox, importing);
    if ((await status(sandbox)).messages.failed > 0) throw new Error('Some messages failed');

    return [
      atLeast(
        `Import of ${MEGABYTES[size]} MB${CORPUS ? '' : ' (fixtures)'}`,
        rate(await importing),
        'MB/s',
        Math.round(rate(floor) / 4),
        rate(floor),
      ),
      atMost('Peak memory of the worker', megabytesOf(pid, 'VmHWM'), 'MB', 300),
      atMost('Hook request meanwhile, p99', percentile(hooks, 0.99), 'ms', 50),
      { name: 'The same import again', value: rate(await timed(runImport)), unit: 'MB/s', floor: rate(floor) },
    ];
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

/** The milliseconds of each hook request made before `done` settles. */
async function hooksUntil(sandbox: Sandbox, done: Promise<unknown>): Promise<number[]> {
  const event = eventMaker(sandbox.project);
  const post = (n: number): Promise<string> => postHook(sandbox, JSON.parse(event('live', n)));
  const samples: number[] = [];
  // The first request loads the client.
  await post(0);
  do samples.push(await timed(() => post(samples.length + 1)));
  while (await Promise.race([done.then(() => false), sleep(BETWEEN_HOOKS_MS, true)]));
  return samples;
}
