import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronRuntime } from '../../scripts/electron-runtime.ts';
import { run } from '../support/run.ts';
import { createSandbox, REPOSITORY } from '../support/sandbox.ts';
import { atMost, percentile, timed, type Benchmark } from './figures.ts';
import { historyFolder } from './real-history.ts';

const RUNS = 5;

/**
 * The whole of `cairn import` on a real history, into a new store with the app closed. With CAIRN_RELEASED, the folder of
 * a built 0.1.0, it takes turns with that, and the target is a third of its time.
 */
const benchmark: Benchmark = async () => {
  const sandbox = await createSandbox();
  try {
    const history = historyFolder(sandbox.home);
    const importWith = async (cairn: string, store: string): Promise<number> => {
      const env = { ELECTRON_RUN_AS_NODE: '1', CAIRN_HOME: join(sandbox.home, store) };
      return timed(async () => {
        const { code, stderr } = await run(
          sandbox,
          electronRuntime(),
          [join(cairn, 'dist/cairn.js'), 'import', history],
          { env },
        );
        if (code !== 0) throw new Error(`The import failed: ${stderr}`);
      });
    };
    const parse = (): void => {
      for (const file of globSync('**/*.jsonl', { cwd: history }))
        for (const line of readFileSync(join(history, file), 'utf8').split('\n')) if (line) JSON.parse(line);
    };

    const released = process.env.CAIRN_RELEASED;
    const [own, others]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < RUNS; turn++) {
      own.push(await importWith(REPOSITORY, `own-${turn}`));
      others.push(await (released ? importWith(released, `released-${turn}`) : timed(parse)));
    }
    const [value, floor] = [percentile(own, 0.5), percentile(others, 0.5)];
    const name = `A first import, whole command, beside ${released ? '0.1.0' : 'parsing the files'}`;
    return [released ? atMost(name, value, 'ms', Math.round(floor / 3), floor) : { name, value, unit: 'ms', floor }];
  } finally {
    await sandbox.close();
  }
};
export default benchmark;
