import { pathsFor } from '../../worker/core/paths.ts';
import { hookCommand } from '../../worker/agents/claude/plugin-folder.ts';
import { api, endpointOf, serve, status } from '../support/cairn.ts';
import { run } from '../support/run.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { atMost, percentile, type Figure, type Size } from './figures.ts';
import { eventMaker, postEvents, startFloorServer } from './load.ts';

const STORED: Record<Size, number> = { small: 100, usual: 10_000, large: 100_000 };
const RUNS = 300;

/** The hook and its floor take turns. A shell times them, since starting a process from Node costs more than either. */
const TIMER = `
  for payload in payloads/*; do
    start=$EPOCHREALTIME; "$@" <"$payload"
    middle=$EPOCHREALTIME; /bin/sh floor.sh <"$payload"
    echo "$start $middle $EPOCHREALTIME"
  done`;

/** The whole process of a capture hook, beside `sh`, a liveness check and `curl` to a bare durable port. */
export default async function hook(size: Size): Promise<Figure[]> {
  const sandbox = await createSandbox();
  try {
    const event = eventMaker(sandbox.project);
    await serve(sandbox);
    await postEvents(endpointOf(sandbox), STORED[size], event);
    await until(
      'all of them are indexed',
      async () => (await api(sandbox, '/api/search?q=order')).ok && (await status(sandbox)).messages.pending < 16 * 50,
    );

    sandbox.write('floor.curl', `url = "http://127.0.0.1:${(await startFloorServer(sandbox)).port}/"\n`);
    sandbox.write('floor.sh', "kill -0 $PPID && curl -q -s -K floor.curl -H 'Expect:' --data-binary @-\n");
    for (let n = 0; n < RUNS; n++) sandbox.write(`payloads/${n}`, event('timed', n));
    const [own = [], floor = []] = await timeBoth(sandbox);
    if ((await status(sandbox)).toolCalls.paired !== STORED[size] + RUNS) throw new Error('Some hooks stored nothing');

    const [p50, floorP50] = [percentile(own, 0.5), percentile(floor, 0.5)];
    return [
      atMost('Capture hook, whole process, p50', p50, 'ms', 10, floorP50),
      atMost('The same, over its floor', p50 / floorP50, '×', 1.25),
      { name: 'Capture hook, p99', value: percentile(own, 0.99), unit: 'ms', floor: percentile(floor, 0.99) },
    ];
  } finally {
    await sandbox.close();
  }
}

async function timeBoth(sandbox: Sandbox): Promise<number[][]> {
  const { command, args } = hookCommand(pathsFor(sandbox.env));
  const options = { cwd: sandbox.home, env: { CLAUDE_PROJECT_DIR: sandbox.project } };
  const { stdout } = await run(sandbox, 'bash', ['-c', TIMER, 'bash', command, ...args], options);
  const stamps = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  return [0, 1].map((from) => stamps.map((stamp) => ((stamp[from + 1] ?? NaN) - (stamp[from] ?? NaN)) * 1000));
}
