import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect, type Page } from '@playwright/test';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ask, launchApp } from './support/app.ts';
import { status } from './support/cairn.ts';
import { embeddingModel } from './support/embedding-model.ts';
import { observerReply, say, scripted, useTool } from './support/mock-model.ts';
import { run, runClaude } from './support/run.ts';
import { REPOSITORY, type Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

test.skip(process.platform !== 'linux', 'It installs the Linux package, and uses POSIX paths.');
test.describe.configure({ timeout: 1_200_000 });

const ADDONS = [`linux-${process.arch}.node`, 'onnxruntime_binding.node'];
const MEMORY = 'The automobile engine overheats without coolant';

/** Build tools keep this machine's environment, which knows the way to the registry. */
const tool = (cwd: string, command: string, args: string[], env = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } });

/** Claude Code works, an SDK child distils it, and both the next conversation and a search by meaning get it. */
async function expectMainJob(sandbox: Sandbox, cairn: string, window: Page) {
  const script = [[useTool('Bash', { command: 'echo coolant > tank.txt' })], [say('The tank is full.')]];
  sandbox.model.respond = scripted({ 'Fill the tank': script }, (request) => observerReply(request, MEMORY));
  const modelDir = await embeddingModel();
  await ask(window, 'settings.update', { patch: { observer: { kind: 'claude' }, search: { modelDir } } });
  expect(await run(sandbox, cairn, ['connect'])).toMatchObject({ code: 0 });

  expect(await runClaude(sandbox, 'Fill the tank')).toMatchObject({ code: 0 });
  await expect
    .poll(() => status(sandbox), { timeout: 90_000 })
    .toMatchObject({ messages: { pending: 0, failed: 0, summarized: 3 }, unindexed: 0 });
  await expectRecall(sandbox);

  const found = await run(sandbox, cairn, ['search', '--json', '--kind', 'observation', 'car', 'motor', 'too', 'hot']);
  expect(JSON.parse(found.stdout)).toMatchObject({ semantic: { state: 'ready' }, results: [{ title: MEMORY }] });
}

async function expectRecall(sandbox: Sandbox) {
  const before = sandbox.model.requests.length;
  await runClaude(sandbox, 'Why does the automobile engine overheat when it has no coolant?');
  expect(sandbox.model.requests.slice(before).some(({ task, raw }) => !task && raw.includes(MEMORY))).toBe(true);
}

test('the tar.gz runs the main job with no Node, and still does after it is moved', async ({ sandbox }) => {
  const built = join(sandbox.home, 'Downloads');
  await tool(REPOSITORY, process.execPath, ['--import', 'tsx', 'scripts/package.ts', '--out', built, 'tar.gz'], {
    ELECTRON_BUILDER_COMPRESSION_LEVEL: '1',
  });
  const folder = join(sandbox.home, 'Cairn app');
  mkdirSync(folder);
  const archive = readdirSync(built).find((name) => name.endsWith('.tar.gz'))!;
  const { stdout: listed } = await tool(built, 'tar', ['-xvzf', archive, '--strip-components=1', '-C', folder]);
  expect(listed.match(/[^/\n]+\.node$/gm)!.sort()).toEqual(ADDONS);
  expect(listed).not.toMatch(/claude/);
  const fuses = await getCurrentFuseWire(join(folder, 'cairn-app'));
  expect(fuses[FuseV1Options.OnlyLoadAppFromAsar]).toBe('1'.charCodeAt(0));
  sandbox.env.NODE_EXTRA_CA_CERTS = sandbox.write('company.pem', rootCertificates[0]!);

  const stubs = dirname(sandbox.write('stubs/.keep', ''));
  for (const runtime of ['node', 'bun', 'python3']) symlinkSync('/bin/false', join(stubs, runtime));
  sandbox.env.PATH = `${stubs}:${sandbox.env.PATH}`;
  const { app, window } = await launchApp(sandbox, { executable: join(folder, 'cairn') });
  expect(await app.evaluate(({ app }) => [app.isPackaged, process.env.ELECTRON_RUN_AS_NODE])).toEqual([
    true,
    undefined,
  ]);
  expect(await app.evaluate(() => process.getBuiltinModule('node:tls').getCACertificates('extra'))).toHaveLength(1);
  expect(await ask(window, 'host.info', {})).toMatchObject({ command: 'available' });
  await window.getByRole('button', { name: 'Settings' }).click();
  await window.getByRole('button', { name: 'Put on the PATH' }).click();
  const cairn = join(sandbox.home, '.local/bin/cairn');
  await expect(window.getByText(`Installed as ${cairn}`).first()).toBeVisible();
  await expect(window.getByText('On the PATH', { exact: true })).toBeVisible();

  await expectMainJob(sandbox, cairn, window);

  await app.close();
  const moved = join(sandbox.home, "Zoë's apps");
  renameSync(folder, moved);
  await ask((await launchApp(sandbox, { executable: join(moved, 'cairn') })).window, 'status', {});
  const env = { NODE_OPTIONS: '--require ./missing.js' };
  expect(await run(sandbox, cairn, ['status'], { env })).toMatchObject({ code: 0 });
  await expectRecall(sandbox);
});

test.describe('npm', () => {
  test.skip(
    !process.env.CAIRN_TEST_NPM_INSTALLS,
    'Each takes minutes and the registry: set CAIRN_TEST_NPM_INSTALLS=1.',
  );

  async function expectInstalled(sandbox: Sandbox, cairn: string, libraries: string, install: string) {
    // The runtime that the checkout has fetched saves a download.
    const electron = join(libraries, 'electron');
    symlinkSync(join(REPOSITORY, 'node_modules/electron/dist'), join(electron, 'dist'));
    writeFileSync(join(electron, 'path.txt'), 'electron');
    const { stdout: files } = await tool(install, 'find', ['.']);
    expect(files).not.toMatch(/claude-agent-sdk/);
    expect(files.match(/(?<=dist\/node_modules\/.*)[^/\n]+\.node$/gm)!.sort()).toEqual(ADDONS);
    const megabytes = Number.parseInt((await tool(install, 'du', ['-smL', '.'])).stdout, 10);
    console.log(`The install takes ${megabytes} MB.`);
    expect(megabytes).toBeLessThanOrEqual(400);

    sandbox.env.PATH = `${dirname(process.execPath)}:${sandbox.env.PATH}`;
    await expectMainJob(sandbox, cairn, (await launchApp(sandbox, { executable: cairn })).window);
  }

  test("a fresh clone's tarball runs the main job", async ({ sandbox }) => {
    const clone = join(sandbox.home, 'clone');
    await tool(sandbox.home, 'git', ['clone', REPOSITORY, clone]);
    await tool(clone, 'npm', ['ci']);
    await tool(clone, 'npm', ['pack']);
    const prefix = join(sandbox.home, 'npm global');
    const tarball = readdirSync(clone).find((name) => name.endsWith('.tgz'))!;
    await tool(clone, 'npm', ['install', '--global', '--prefix', prefix, tarball]);
    await expectInstalled(
      sandbox,
      join(prefix, 'bin/cairn'),
      join(prefix, 'lib/node_modules/cairn/node_modules'),
      prefix,
    );
  });

  test('a git URL runs the main job', async ({ sandbox }) => {
    const folder = dirname(sandbox.write('tools/package.json', '{}'));
    await tool(folder, 'npm', ['install', `git+${pathToFileURL(REPOSITORY).href}`]);
    await expectInstalled(sandbox, join(folder, 'node_modules/.bin/cairn'), join(folder, 'node_modules'), folder);
  });
});
