import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { manualClock } from '../e2e/support/manual-clock.ts';
import { testSandbox } from '../e2e/support/test-core.ts';
import type { WorkerState } from '../worker/contract/host.ts';
import { MINUTE, SECOND } from '../worker/core/clock.ts';
import { fileLog } from '../worker/core/log.ts';
import { pathsFor } from '../worker/core/paths.ts';
import { readLiveEndpoint } from '../worker/core/endpoint.ts';
import { WorkerHost } from './worker-host.ts';

const source = (path: string) => JSON.stringify(new URL(`../worker/${path}`, import.meta.url).href);

/** A thread that holds the real lock and endpoint, and runs `fault` when it is asked to rescan. */
async function hostWith(fault: string) {
  const sandbox = await testSandbox();
  const paths = pathsFor(sandbox.env);
  const script = sandbox.write(
    'thread.mjs',
    `import { createRequire } from 'node:module';
     import { parentPort } from 'node:worker_threads';
     import { lockFolder } from ${source('db/lock.ts')};
     import { publishEndpoint } from ${source('core/endpoint.ts')};
     const require = createRequire(${source('worker.ts')});
     const struck = () => parentPort.postMessage({ type: 'event' });
     const paths = ${JSON.stringify(paths)};
     globalThis.unlock = lockFolder(paths.lock);
     publishEndpoint(paths, { port: 0, token: '' });
     parentPort.postMessage({ type: 'started' });
     parentPort.on('message', ({ type, id }) => {
       if (type === 'request') return parentPort.postMessage({ type: 'reply', id, reply: { ok: true } });
       if (type === 'close') process.exit();
       ${fault}
     });`,
  );
  const clock = manualClock();
  const onStuck = vi.fn<() => void>();
  const log = fileLog(paths.logs, () => 'info');
  const host = new WorkerHost({ script, env: sandbox.env, clock, log, onStuck });
  sandbox.defer(() => host.close());
  expect(await host.request('status', {})).toEqual({ ok: true });
  const strike = () => (host.rescan(), once(host, 'event'));
  return { host, clock, paths, sandbox, onStuck, strike };
}

test('a crash withdraws the endpoint and is restarted five times in a row, and then only by hand', async () => {
  const { host, clock, paths } = await hostWith(`throw new Error('boom');`);
  const states: (WorkerState & { published: boolean })[] = [];
  host.on('state', () => states.push({ ...host.state, published: existsSync(paths.endpoint) }));
  const crash = async () => {
    host.rescan();
    await once(host, 'state');
    const reply = host.request('status', {});
    clock.advance(5 * SECOND);
    return reply;
  };

  expect(await crash()).toEqual({ ok: true });
  expect(states).toEqual([
    { state: 'restarting', reason: 'The worker crashed: boom', published: false },
    { state: 'running', published: true },
  ]);

  clock.advance(10 * MINUTE);
  for (let restart = 0; restart < 5; restart++) expect(await crash()).toEqual({ ok: true });
  expect(await crash()).toEqual({ ok: false, reason: 'The worker crashed 6 times in a row: boom' });
  expect(states.at(-1)).toMatchObject({ state: 'stopped', published: false });

  await host.restart();
  expect(host.state).toEqual({ state: 'running' });
});

test.each([
  ['a loop', 'struck(); for (;;);'],
  [
    'a loop of queries',
    `const rows = new (require('better-sqlite3'))(':memory:').prepare(
       'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT i FROM n');
     struck();
     for (;;) rows.all();`,
  ],
])('a restart ends a thread that is stuck in %s, and answers what waited on it', async (_, fault) => {
  const { host, clock, paths, strike } = await hostWith(fault);
  await strike();
  const unanswered = host.request('status', {});
  await new Promise(setImmediate);

  const restarts = Promise.all([host.restart(), host.restart()]);
  clock.advance(3 * SECOND);
  await restarts;

  expect(await unanswered).toEqual({ ok: false, reason: 'The worker stopped before it could answer.' });
  expect(await host.request('status', {})).toEqual({ ok: true });
  expect(readLiveEndpoint(paths)).toBeDefined();
});

test.skipIf(process.platform === 'win32')('a thread that is stuck in a system call is reported', async () => {
  const fault = `struck(); require('node:fs').readFileSync(process.env.HOME + '/pipe');`;
  const { host, clock, paths, sandbox, onStuck, strike } = await hostWith(fault);
  const pipe = join(sandbox.home, 'pipe');
  execFileSync('mkfifo', [pipe]);
  await strike();
  // Opening the pipe returns once the thread has opened it too. The thread then waits for bytes that never come.
  const writer = openSync(pipe, 'w');
  sandbox.defer(() => closeSync(writer));

  void host.restart();

  await expect.poll(() => (clock.advance(SECOND), onStuck)).toHaveBeenCalledOnce();
  expect(existsSync(paths.endpoint)).toBe(false);
});
