import { createReadStream, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import { serve, succeed } from '../support/cairn.ts';
import { megabytesOf } from '../support/processes.ts';
import { NODE, run } from '../support/run.ts';
import { createSandbox, REPOSITORY, type Sandbox } from '../support/sandbox.ts';
import { besideHooks } from './bystander.ts';
import { atMost, percentile, sample, timed, type Benchmark, type Figure } from './figures.ts';
import { fillStore, ROWS } from './store.ts';

const RUNS = 7;

/** Each command from a cold start, beside a runtime that does nothing; then export and restore, beside the file's own cost. */
const benchmark: Benchmark = async (size) => {
  const [sandbox, elsewhere] = [await createSandbox(), await createSandbox()];
  try {
    await fillStore(sandbox, ROWS[size]);
    const idle = (): unknown => run(sandbox, electronRuntime(), ['-e', '0'], { env: { ELECTRON_RUN_AS_NODE: '1' } });
    const floor = percentile(await sample(RUNS, idle), 0.5);
    const figures: Figure[] = [];
    const measure = async (where: string, args: string[], runs = RUNS): Promise<void> => {
      const value = percentile(await sample(runs, () => succeed(sandbox, args)), 0.5);
      figures.push({ name: `cairn ${args.join(' ')}${where}`, value, unit: 'ms', floor });
    };

    await measure('', ['--help']);
    for (const args of [['status'], ['search', 'cache', 'token']]) await measure(', on the store', args);
    for (const command of ['connect', 'disconnect']) await measure('', [command], 1);
    await succeed(sandbox, ['connect']);
    figures.push({
      name: 'cairn serve, until it listens',
      value: await timed(() => serve(sandbox)),
      unit: 'ms',
      floor,
    });
    for (const args of [['status'], ['search', 'cache', 'token']]) await measure(', through the port', args);
    figures.push(await installedSearch(sandbox));
    await measure('', ['doctor'], 1);
    return [...figures, ...(await moving(sandbox, elsewhere))];
  } finally {
    await Promise.all([sandbox.close(), elsewhere.close()]);
  }
};
export default benchmark;

/** As npm installs it, on the host's Node. It takes turns with the floor, so that both meet the same load. */
async function installedSearch(sandbox: Sandbox): Promise<Figure> {
  const search = [join(REPOSITORY, 'dist/bin.cjs'), 'search', 'cache', 'token'];
  const [floors, times]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < 5 * RUNS; turn++) {
    floors.push(await timed(() => run(sandbox, NODE, ['-e', '0'])));
    times.push(await timed(() => run(sandbox, NODE, search)));
  }
  const floor = percentile(floors, 0.5);
  return atMost('The installed `cairn search`, app open', percentile(times, 0.5), 'ms', Math.round(1.5 * floor), floor);
}

async function moving(from: Sandbox, to: Sandbox): Promise<Figure[]> {
  const file = join(from.project, 'all.jsonl');
  const exported = await besideHooks(from, () => succeed(from, ['export', file]));
  const markdown = await timed(() => succeed(from, ['export', 'all.md']));
  const { pid } = await serve(to);
  const restored = await besideHooks(to, () => succeed(to, ['import', file]));
  const repeated = await timed(() => succeed(to, ['import', file]));

  const copying = await timed(() => copyFile(file, `${file}.copy`));
  const parsing = await timed(async () => {
    for await (const line of createInterface(createReadStream(file))) JSON.parse(line);
  });
  return [
    { name: 'Size of the export', value: statSync(file).size / 1e6, unit: 'MB' },
    { name: 'Export as JSON Lines', value: exported.ms, unit: 'ms', floor: copying },
    { name: 'Hook p99 meanwhile', value: percentile(exported.waits, 0.99), unit: 'ms' },
    { name: 'Export as Markdown', value: markdown, unit: 'ms' },
    { name: 'Restore into an empty store, until searchable', value: restored.ms, unit: 'ms', floor: parsing },
    { name: 'Hook p99 meanwhile', value: percentile(restored.waits, 0.99), unit: 'ms' },
    { name: 'Peak memory of that worker', value: megabytesOf(pid, 'VmHWM'), unit: 'MB' },
    { name: 'Restore again, adding nothing', value: repeated, unit: 'ms', floor: parsing },
  ];
}
