import { expect, type ElectronApplication, type Page } from '@playwright/test';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outsideSite } from './support/outside-site.ts';
import { ask, launchApp, replyTo } from './support/app.ts';
import { serve, status } from './support/cairn.ts';
import { filesHolding } from './support/files-holding.ts';
import { never } from './support/mock-model.ts';
import { run } from './support/run.ts';
import { REPOSITORY } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

const notifications = (app: ElectronApplication) =>
  app.evaluate(() => desktop.notifications.map(({ title, body }) => ({ title, body })));
const renderers = (app: ElectronApplication) =>
  app.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab').length);
const closeWindow = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
const workerState = async (window: Page) => (await ask(window, 'host.info', {})).worker;

async function startClaudeJobs(window: Page) {
  await ask(window, 'settings.update', { patch: { observer: { kind: 'claude' } } });
  await ask(window, 'sample.add', {});
}

test('the window has no Node, network, permission or way out but the browser', async ({ sandbox }) => {
  const { url: outside, connections } = await outsideSite(sandbox);
  const { app, window } = await launchApp(sandbox);

  expect(await window.evaluate('[typeof require, typeof process, Object.keys(cairn)]')).toEqual([
    'undefined',
    'undefined',
    ['request', 'on'],
  ]);
  await expect(window.evaluate(`fetch('${outside}')`)).rejects.toThrow('Failed to fetch');
  await expect(window.evaluate(`Object.assign(new Image(), { src: '${outside}' }).decode()`)).rejects.toThrow();
  expect(await window.evaluate('Notification.requestPermission()')).toBe('denied');

  await window.evaluate(`open('file:///'); open('${outside}opened')`);
  await ask(window, 'host.openLink', { url: `${outside}asked` });
  expect(await replyTo(window, 'host.openLink', { url: 'file:///' })).toMatchObject({ ok: false });
  expect(await app.evaluate(() => desktop.links)).toEqual([`${outside}opened`, `${outside}asked`]);
  expect(app.windows()).toHaveLength(1);

  const blocked = await app.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const navigation = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    await webContents.executeJavaScript(`location.href = '${url}'`);
    return navigation;
  }, outside);
  expect(blocked).toBe(true);

  // Without the page's policy in the way, the session still refuses.
  const direct = app.evaluate(({ BrowserWindow }, url) => new BrowserWindow({ show: false }).loadURL(url), outside);
  await expect(direct).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
  expect(connections()).toBe(0);
});

test('IPC checks its sender and its arguments', async ({ sandbox }) => {
  const { app, window } = await launchApp(sandbox);
  const refusal = (text: string) => ({ ok: false, reason: expect.stringContaining(text) });

  expect(await window.evaluate(`cairn.request('memories.get', { id: 'one' })`)).toEqual(refusal('id:'));
  expect(await window.evaluate(`cairn.request('host.copy', {})`)).toEqual(refusal('text:'));
  expect(await window.evaluate(`cairn.request('constructor', {})`)).toEqual(refusal('Unknown request'));
  expect(await window.evaluate(`cairn.request(7, {})`)).toEqual(refusal('name'));
  const path = join(sandbox.home, 'unasked.md');
  expect(await replyTo(window, 'export', { path, format: 'markdown' })).toEqual(refusal('Unknown request'));

  const fromOther = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('cairn://app/index.html');
      return other.webContents.executeJavaScript(`cairn.request('status', {})`);
    },
    join(REPOSITORY, 'dist/preload.cjs'),
  );
  expect(fromOther).toEqual(refusal('own window'));
});

test('the tray follows the queue, and a pause raises one notification that opens its cause', async ({ sandbox }) => {
  sandbox.model.respond = () => ({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
  const { app, window, tray, clickTray } = await launchApp(sandbox);
  await expect.poll(tray).toEqual({
    icon: 'idle',
    labels: ['Up to date', '0 pending, 0 failed, 0 summarized', 'Open', 'Pause capture', 'Restart worker', 'Quit'],
  });

  await startClaudeJobs(window);
  await expect.poll(tray, { timeout: 60_000 }).toMatchObject({ icon: 'paused' });
  const { messages, paused } = await status(sandbox);
  expect((await tray()).labels).toContain(`${messages.pending} pending, 0 failed, 0 summarized`);

  await closeWindow(app);
  await expect.poll(() => renderers(app)).toBe(0);
  const [reopened] = await Promise.all([
    app.waitForEvent('window'),
    app.evaluate(() => desktop.notifications[0]!.emit('click')),
  ]);
  await expect(reopened.getByText(paused!.reason).first()).toBeVisible();

  await ask(reopened, 'queue.processLocally', {});
  await expect.poll(async () => (await tray()).labels).toContain(`0 pending, 0 failed, ${messages.pending} summarized`);
  expect(await notifications(app)).toEqual([{ title: 'Cairn is paused', body: paused!.reason }]);

  await app.evaluate(() => desktop.notifications[0]!.emit('failed', {}, 'No permission'));
  await expect.poll(() => filesHolding(join(sandbox.data, 'logs'), 'notification failed')).toHaveLength(1);

  await clickTray('Pause capture');
  await expect.poll(tray).toMatchObject({ icon: 'paused', labels: expect.arrayContaining(['Capture is paused']) });
  await clickTray('Pause capture');
  await expect.poll(async () => (await status(sandbox)).capturePaused).toBe(false);
});

test('Restart worker and Quit end the children of a hung model, and withdraw the endpoint', async ({ sandbox }) => {
  sandbox.model.respond = never;
  const { app, window, tray, clickTray } = await launchApp(sandbox);
  const open = () => sandbox.model.requests.filter((request) => request.open);
  await startClaudeJobs(window);
  await expect.poll(open, { timeout: 60_000 }).not.toEqual([]);
  await expect.poll(tray).toMatchObject({ icon: 'working' });

  const before = open();
  await clickTray('Restart worker');
  await expect.poll(() => before.some((request) => request.open)).toBe(false);
  await expect.poll(open, { timeout: 60_000 }).not.toEqual([]);

  const exited = once(app.process(), 'exit');
  await app.evaluate(() => void setImmediate(() => desktop.menu!.items.at(-1)!.click()));
  expect(await exited).toEqual([0, null]);
  await expect.poll(open).toEqual([]);
  expect(existsSync(join(sandbox.data, 'endpoint.json'))).toBe(false);
});

test('a second launch opens the first one, with its place, theme and login item', async ({ sandbox }) => {
  const { app, window } = await launchApp(sandbox, { env: { CODEX_HOME: join(sandbox.home, 'codex') } });
  const bounds = { x: 40, y: 50, width: 950, height: 640 };
  await app.evaluate(({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0]!.setBounds(place), bounds);
  await ask(window, 'settings.update', { patch: { app: { theme: 'dark' } } });
  await closeWindow(app);
  await expect.poll(() => renderers(app)).toBe(0);

  const [reopened, second] = await Promise.all([
    app.waitForEvent('window'),
    run(sandbox, process.execPath, [join(REPOSITORY, 'dist/cairn.js')], { env: { ELECTRON_RUN_AS_NODE: '1' } }),
  ]);
  expect(second).toMatchObject({ code: 0, stderr: expect.stringContaining('Cairn is already open') });
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())).toEqual(bounds);
  await reopened.waitForLoadState();
  expect(await reopened.evaluate(`matchMedia('(prefers-color-scheme: dark)').matches`)).toBe(true);

  // Elsewhere a login item belongs to the real user, not to the sandbox.
  if (process.platform !== 'linux') return;
  const entry = join(sandbox.home, '.config/autostart/cairn.desktop');
  await ask(reopened, 'settings.update', { patch: { app: { startAtLogin: true } } });
  await expect.poll(() => existsSync(entry)).toBe(true);
  expect(readFileSync(entry, 'utf8')).toMatch(
    /^Exec="env" "CAIRN_HOME=.*Zoë Q Test\/\.cairn" "CODEX_HOME=.*codex" .* "--hidden"$/m,
  );
  await ask(reopened, 'settings.update', { patch: { app: { startAtLogin: false } } });
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('the app says that `cairn serve` holds the folder, and takes over', async ({ sandbox }) => {
  const served = await serve(sandbox);
  const { window, tray } = await launchApp(sandbox);
  await expect.poll(() => workerState(window)).toMatchObject({ state: 'locked' });
  await expect.poll(tray).toMatchObject({ icon: 'failing' });
  expect((await status(sandbox)).port).toBe(served.port);

  await window.getByRole('button', { name: /take over/i }).click();

  await expect.poll(() => served.child.exitCode).toBe(0);
  await expect.poll(() => workerState(window)).toEqual({ state: 'running' });
  expect((await status(sandbox)).port).toBe((await ask(window, 'status', {})).port);
});

test('a data folder that cannot be used is shown with its cause', async ({ sandbox }) => {
  const file = sandbox.write('a file', '');
  const { app, window } = await launchApp(sandbox, { env: { CAIRN_HOME: file } });

  await expect(window.getByText(`The data folder ${file} cannot be used`).first()).toBeVisible();
  expect(await notifications(app)).toMatchObject([{ body: expect.stringContaining(file) }]);
});

test('a key is saved only under a keychain, reaches the model, and is in no file as it is', async ({ sandbox }) => {
  test.skip(process.platform !== 'linux', 'It would use the real keychain.');
  const key = 'dummy-key-saved-in-the-app';
  const { app, window } = await launchApp(sandbox, { env: { ANTHROPIC_API_KEY: '' } });

  expect(await replyTo(window, 'host.saveKey', { provider: 'anthropic', key })).toEqual({
    ok: false,
    reason: expect.stringContaining('no keychain'),
  });
  expect((await ask(window, 'host.info', {})).keys.anthropic).toBeNull();

  // The sandbox has no keyring, so Chromium's built-in password stands in for one.
  await app.evaluate(({ safeStorage }) => {
    safeStorage.setUsePlainTextEncryption(true);
    safeStorage.getSelectedStorageBackend = () => 'gnome_libsecret';
  });
  await ask(window, 'host.saveKey', { provider: 'anthropic', key: ` ${key}\n` });
  await ask(window, 'settings.update', { patch: { observer: { kind: 'claude' } } });
  await ask(window, 'observer.test', {});
  expect(sandbox.model.requests.at(-1)!.headers['x-api-key']).toBe(key);
  expect((await ask(window, 'host.info', {})).keys).toEqual({ anthropic: 'saved', openai: null });
  await app.close();

  expect(existsSync(join(sandbox.data, 'app/anthropic.key'))).toBe(true);
  expect(filesHolding(sandbox.home, key)).toEqual([]);

  const locked = await launchApp(sandbox);
  expect(await notifications(locked.app)).toMatchObject([{ title: 'Cairn could not read its saved key' }]);
});

test("the environment's OpenAI key shows only for an endpoint that may get it", async ({ sandbox }) => {
  const { window } = await launchApp(sandbox, { env: { OPENAI_API_KEY: 'dummy-key' } });
  const source = async () => (await ask(window, 'host.info', {})).keys.openai;
  await expect.poll(() => workerState(window)).toEqual({ state: 'running' });
  expect(await source()).toBeNull();
  await ask(window, 'settings.update', { patch: { observer: { baseUrl: sandbox.model.url } } });
  await expect.poll(source).toBe('environment');
});
