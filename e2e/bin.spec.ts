import { expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsFor } from '../worker/core/paths.ts';
import { readLiveEndpoint } from '../worker/core/endpoint.ts';
import { serve } from './support/cairn.ts';
import { run, type Ran } from './support/run.ts';
import { REPOSITORY, type Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

const BIN = join(REPOSITORY, 'dist/bin.cjs');

/** The bin on the host's Node, once its worker listens. */
async function start(sandbox: Sandbox, args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...sandbox.env, ...env }, cwd: sandbox.home });
  const exited = once(child, 'exit');
  sandbox.defer(() => (child.kill(), exited));
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
  const live = () => readLiveEndpoint(pathsFor(sandbox.env));
  await expect.poll(live).toBeDefined();
  return { child, exited, live, said: () => said };
}

test('commands work on this Node, with or without a worker, and pass their exit code on', async ({ sandbox }) => {
  const bin = (...args: string[]) => run(sandbox, process.execPath, [BIN, ...args]);

  expect(await bin('--help')).toMatchObject({ code: 0, stdout: expect.stringContaining('Usage: cairn') });
  expect(await bin('--hiden')).toMatchObject({ code: 2, stderr: expect.stringContaining('--hiden') });
  expect(JSON.parse((await bin('status', '--json')).stdout)).toMatchObject({ port: null, memories: 0 });
  expect(await bin('import', 'missing.md')).toMatchObject({ code: 1 });

  const { port } = await serve(sandbox);
  expect(JSON.parse((await bin('status', '--json')).stdout)).toMatchObject({ port });
  expect(await bin('serve')).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
});

test('with no display it serves, says so, and stops in order on a signal', async ({ sandbox }) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a display.');
  const { child, exited, said } = await start(sandbox, [], { DISPLAY: '' });
  await expect.poll(said).toMatch(/no display[^]*listening/);

  child.kill('SIGINT');

  expect(await exited).toEqual([0, null]);
  expect(existsSync(join(sandbox.data, 'endpoint.json'))).toBe(false);
});

for (const args of [['serve'], ['--hidden']]) {
  test(`killing \`cairn ${args[0]}\` leaves no worker behind`, async ({ sandbox }) => {
    const { child, live } = await start(sandbox, args);

    child.kill('SIGKILL');

    await expect.poll(live).toBeUndefined();
  });
}

test('a signal quits the app in order', async ({ sandbox }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals.');
  const { child, exited } = await start(sandbox, []);

  child.kill('SIGTERM');

  expect(await exited).toEqual([0, null]);
  expect(existsSync(join(sandbox.data, 'endpoint.json'))).toBe(false);
});

test('a search that the running Cairn does for the command prints what the command would', async ({ sandbox }) => {
  const search = (args: string[], env = {}) => run(sandbox, process.execPath, [BIN, 'search', ...args], { env });
  sandbox.write('demo/notes.md', '# Walrus\n\nThe walrus cache \u202e is warm.');
  await run(sandbox, process.execPath, [BIN, 'import', 'notes.md']);
  const lines = [
    ['walrus', '-p', '.'],
    ['walrus', '--json'],
    ['heron'],
    ['walrus', '-n', 'ten'],
    ['x', '-n', '999'],
    ['--help'],
  ];
  const all = () => Promise.all([...lines.map((args) => search(args)), search(['walrus'], { TZ: 'Asia/Tokyo' })]);
  const timeless = (ran: Ran[]) => ran.map((one) => ({ ...one, stdout: one.stdout.replace(/"score":[^,}]*/g, '') }));
  const onTheStore = await all();
  expect(onTheStore.map(({ code }) => code)).toEqual([0, 0, 0, 2, 2, 0, 0]);
  expect(onTheStore[0]?.stdout).toContain('walrus cache');
  await serve(sandbox);
  expect(timeless(await all())).toEqual(timeless(onTheStore));

  // Alone in a folder, the bin has no launcher to fall back on.
  const alone = sandbox.write('alone/bin.cjs', readFileSync(BIN));
  expect(await run(sandbox, process.execPath, [alone, 'search', 'walrus', '-p', '.'])).toEqual(onTheStore[0]);
});

test('with Cairn running, the everyday commands need no launcher, and say the same', async ({ sandbox }) => {
  await serve(sandbox);
  const alone = sandbox.write('alone/bin.cjs', readFileSync(BIN));
  sandbox.write('alone/over-port.cjs', readFileSync(join(REPOSITORY, 'dist/over-port.cjs')));
  const ran = (script: string, line: string) => run(sandbox, process.execPath, [script, ...line.split(' ')]);
  for (const line of ['add Walruses first', 'pin 1', 'unpin 1', 'retire 1', 'delete 1', 'restore 1', 'pause', 'resume'])
    expect(await ran(alone, line), line).toMatchObject({ code: 0 });
  const asking = ['list', 'show 1', 'show 9', 'recap', 'why a.ts', 'context', 'status', 'usage', 'failed', 'projects'];
  for (const line of [...asking, 'retry', 'dismiss --all', 'list --nonsense'])
    expect(await ran(alone, line), line).toEqual(await ran(join(REPOSITORY, 'dist/cairn.js'), line));
});
