import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { testSandbox } from '../e2e/support/test-core.ts';
import type { WorkerState } from '../worker/contract/host.ts';
import { MINUTE, systemClock, type Clock } from '../worker/core/clock.ts';
import { fileLog } from '../worker/core/log.ts';
import { pathsFor } from '../worker/core/paths.ts';
import { readLiveEndpoint } from '../worker/plugin/endpoint.ts';
import { WorkerHost } from './worker-host.ts';

const THREAD = pathToFileURL(join(import.meta.dirname, 'thread.ts'));

/** The real thread, which also runs `fault` when it is asked to rescan. */
async function hostWith(fault: string, clock: Clock = systemClock) {
  const sandbox = await testSandbox();
  const paths = pathsFor(sandbox.env);
  const script = sandbox.write(
    'thread.mjs',
    `import { createRequire } from 'node:module';
     import { parentPort } from 'node:worker_threads';
     const require = createRequire('${THREAD.href}');
     await import('${THREAD.href}');
     parentPort.on('message', ({ type }) => { if (type === 'rescan') { ${fault} } });`,
  );
  const onStuck = vi.fn<() => void>();
  const log = fileLog(paths.logs, () => 'info');
  const host = new WorkerHost({ script, env: sandbox.env, clock, log, keys: () => ({}), onStuck });
  sandbox.defer(() => host.close());
  const states: (WorkerState & { published: boolean })[] = [];
  host.on('state', () => states.push({ ...host.state, published: existsSync(paths.endpoint) }));
  expect(await host.request('status', {})).toMatchObject({ ok: true });
  return { host, paths, sandbox, states, onStuck };
}

/** Waits are a tenth as long, and `skipped` is added to the time. */
function hurriedClock() {
  const clock = {
    skipped: 0,
    now: () => Date.now() + clock.skipped,
    after: (ms: number, callback: () => void) => systemClock.after(ms / 10, callback),
  };
  return clock;
}

test('a crash withdraws the endpoint and is restarted five times in a row, and then only by hand', async () => {
  const clock = hurriedClock();
  const { host, states } = await hostWith(`throw new Error('boom');`, clock);
  const crash = async () => {
    host.rescan();
    await new Promise<void>((resolve) => host.once('state', resolve));
    return host.request('status', {});
  };

  expect(await crash()).toMatchObject({ ok: true });
  expect(states).toEqual([
    { state: 'running', published: true },
    { state: 'restarting', reason: 'The worker crashed: boom', published: false },
    { state: 'running', published: true },
  ]);

  clock.skipped = 10 * MINUTE;
  for (let restart = 0; restart < 5; restart++) expect(await crash()).toMatchObject({ ok: true });
  expect(await crash()).toEqual({ ok: false, reason: 'The worker crashed 6 times in a row: boom' });
  expect(states.at(-1)).toMatchObject({ state: 'stopped', published: false });

  await host.restart();
  expect(host.state).toEqual({ state: 'running' });
});

test.each([
  ['a loop', 'for (;;);'],
  [
    'a loop of queries',
    `const rows = new (require('better-sqlite3'))(':memory:').prepare(
       'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT i FROM n');
     for (;;) rows.all();`,
  ],
])('a restart ends a thread that is stuck in %s, and answers what waited on it', async (_, fault) => {
  const { host, paths, onStuck } = await hostWith(fault, hurriedClock());
  host.rescan();
  const unanswered = host.request('status', {});
  await new Promise(setImmediate);

  await Promise.all([host.restart(), host.restart()]);

  expect(await unanswered).toEqual({ ok: false, reason: 'The worker stopped before it could answer.' });
  expect(await host.request('status', {})).toMatchObject({ value: { port: readLiveEndpoint(paths)!.port } });
  expect(onStuck).not.toHaveBeenCalled();
});

test.skipIf(process.platform === 'win32')('a thread that is stuck in a system call is reported', async () => {
  const fault = `require('node:fs').readFileSync(process.env.HOME + '/pipe');`;
  const { host, paths, sandbox, onStuck } = await hostWith(fault, hurriedClock());
  const pipe = join(sandbox.home, 'pipe');
  execFileSync('mkfifo', [pipe]);
  sandbox.defer(() => writeFileSync(pipe, ''));
  host.rescan();

  void host.restart();

  await expect.poll(() => onStuck).toHaveBeenCalledOnce();
  expect(existsSync(paths.endpoint)).toBe(false);
});
