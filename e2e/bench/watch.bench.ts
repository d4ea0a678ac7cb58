import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve, status } from '../support/cairn.ts';
import { cpuMillisecondsOf, megabytesOf } from '../support/processes.ts';
import { createSandbox } from '../support/sandbox.ts';
import { Talk } from '../support/talk.ts';
import { atMost, percentile, sample, timed, type Benchmark } from './figures.ts';

const FILES = { small: 50, usual: 5000, large: 50_000 };
const FILES_IN_A_PROJECT = 50;
/** Long enough for V8 to tidy up after start-up, which it does on a timer. */
const SETTLE_MS = 15_000;
const IDLE_MS = 10_000;

/** `cairn serve` over many transcripts. The floor is the same with none. */
const benchmark: Benchmark = async (size) => {
  const files = FILES[size];
  const [floor, many] = [await measure(0), await measure(files)];
  const among = `${files.toLocaleString('en')} transcripts`;
  return [
    { name: `First start with ${among}`, value: many.firstStart, unit: 'ms', floor: floor.firstStart },
    { name: 'A later start', value: many.laterStart, unit: 'ms', floor: floor.laterStart },
    atMost(`CPU in ${IDLE_MS / 1000} idle seconds`, many.idleCpu, 'ms', 10),
    { name: 'Idle memory', value: many.memory, unit: 'MB', floor: floor.memory },
    { name: 'From a line written to its call stored, p50', value: many.delay, unit: 'ms' },
  ];
};
export default benchmark;

async function measure(
  files: number,
): Promise<Record<'firstStart' | 'laterStart' | 'idleCpu' | 'memory' | 'delay', number>> {
  const sandbox = await createSandbox();
  try {
    for (let file = 0; file < files; file++) {
      const talk = new Talk();
      const project = Math.floor(file / FILES_IN_A_PROJECT);
      sandbox.write(talk.path.replace('-work-demo', `-work-${project}`), talk.turn('Run the tests', 'npm test'));
    }
    const start = async (): Promise<[ms: number, served: Awaited<ReturnType<typeof serve>>]> => {
      const starting = serve(sandbox);
      return [await timed(() => starting), await starting];
    };
    const [firstStart, first] = await start();
    await first.stop();
    const [laterStart, { pid }] = await start();

    await sleep(SETTLE_MS);
    const before = cpuMillisecondsOf(pid);
    await sleep(IDLE_MS);
    const idleCpu = cpuMillisecondsOf(pid) - before;
    const memory = megabytesOf(pid);

    const talk = new Talk();
    const path = sandbox.write(talk.path, talk.prompt('Build it'));
    const delays = await sample(50, async (run) => {
      appendFileSync(path, talk.call(`make ${run}`));
      while ((await status(sandbox)).toolCalls.paired <= run);
    });
    return { firstStart, laterStart, idleCpu, memory, delay: percentile(delays, 0.5) };
  } finally {
    await sandbox.close();
  }
}
