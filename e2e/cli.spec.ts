import { expect } from '@playwright/test';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Check } from '../worker/contract/status.ts';
import { api, cairn, json, serve, startCairn, status, succeed } from './support/cairn.ts';
import type { Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

async function converse(sandbox: Sandbox, prompt: string) {
  const conversation = { session_id: 's1', cwd: sandbox.project };
  await api(sandbox, '/api/hook', { ...conversation, hook_event_name: 'UserPromptSubmit', prompt });
  await api(sandbox, '/api/hook', { ...conversation, hook_event_name: 'Stop', last_assistant_message: 'It is done.' });
  await expect.poll(async () => (await status(sandbox)).messages.summarized).toBe(2);
}

test('every command has help, and a mistake gets its cause on stderr with exit code 2', async ({ sandbox }) => {
  const listing = (await succeed(sandbox, ['--help'])).match(/(?<=^ {2})(?!help|cairn )[a-z]+/gm) ?? [];
  expect(listing).toEqual(expect.arrayContaining(['serve', 'held', 'resume']));
  for (const name of listing)
    expect(await succeed(sandbox, [name, '--help'])).toMatch(new RegExp(`^Usage: cairn ${name}[^]*--json`));
  const mistakes: [string[], string][] = [
    [['statsu'], 'Did you mean status'],
    [['search'], "missing required argument 'words'"],
    [['search', 'x', '--limit', 'ten'], 'whole number'],
    [['search', 'x', '--since', '2026-02-30'], 'YYYY-MM-DD'],
    [['import', '--local', '--distil'], 'cannot be used with'],
  ];
  for (const [args, cause] of mistakes)
    expect(await cairn(sandbox, args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  expect(existsSync(join(sandbox.data, 'cairn.db'))).toBe(false);
});

test('status and search answer alike through the port and on the store, and captured text stays text', async ({
  sandbox,
}) => {
  const served = await serve(sandbox);
  await converse(sandbox, 'Fix the walrus \u009d0;title\u0007 \u009c \u001bP \u202e \b cache');
  const ids = async (...args: string[]) =>
    (await json(sandbox, 'search', ...args)).results.map(({ id, kind }: { id: number; kind: string }) => [kind, id]);
  const live = { status: await json(sandbox, 'status'), found: await ids('walrus', 'cache', '--project', '.') };
  expect(live.status).toMatchObject({ port: served.port, messages: { summarized: 2 } });
  expect(live.found).not.toEqual([]);
  for (const args of [[], ['--json']]) {
    const { stdout } = await cairn(sandbox, ['search', 'walrus', ...args]);
    expect(stdout).toContain('walrus');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  await served.stop();

  expect(await json(sandbox, 'status')).toEqual({ ...live.status, port: null });
  expect(await ids('walrus', 'cache', '--project', '.')).toEqual(live.found);
  expect(await ids('walrus', '--until', '2001-01-01')).toEqual([]);
  expect(await cairn(sandbox, ['search', 'walrus', '--kind', 'poem'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('one of observation, summary, note, prompt'),
  });

  const unread = startCairn(sandbox, ['search', 'walrus']).child;
  unread.stdout.destroy();
  expect(await Promise.all([text(unread.stderr), once(unread, 'exit')])).toEqual(['', [0, null]]);
});

test('serve stops in order on a signal or a request, and says who holds the folder', async ({ sandbox }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals.');
  for (const how of ['SIGINT', 'SIGTERM', 'request'] as const) {
    const { child, pid } = await serve(sandbox);
    const exited = once(child, 'exit');
    if (how === 'request') {
      expect(await cairn(sandbox, ['serve'])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`already running on ${sandbox.data} (process ${pid}`),
      });
      await api(sandbox, '/api/shutdown', {});
    } else child.kill(how);
    expect(await exited).toEqual([0, null]);
    expect(existsSync(join(sandbox.data, 'endpoint.json'))).toBe(false);
  }
  await (await serve(sandbox)).kill();
  expect(await json(sandbox, 'status')).toMatchObject({ port: null });
});

test('doctor names what is wrong with its fix, and passes once Cairn runs and is connected', async ({ sandbox }) => {
  const failing = async () => {
    const { code, stdout } = await cairn(sandbox, ['doctor', '--json']);
    const wrong = (JSON.parse(stdout) as Check[]).filter(({ ok }) => !ok);
    expect(code).toBe(wrong.length > 0 ? 1 : 0);
    return Object.fromEntries(wrong.map(({ name, fix }) => [name, fix]));
  };
  expect(await failing()).toMatchObject({
    Worker: expect.stringContaining('cairn serve'),
    Plugin: 'Run `cairn connect`.',
  });

  expect(await json(sandbox, 'connect')).toMatchObject({ connected: true });
  await serve(sandbox);
  expect(await failing()).toEqual({});
  expect(await json(sandbox, 'disconnect')).toMatchObject({ connected: false });
  expect(await failing()).toEqual({ Plugin: 'Run `cairn connect`.' });
});

test('doctor makes the search index anew, on the store and through the port', async ({ sandbox }) => {
  await cairn(sandbox, ['import', sandbox.write('demo/NOTES.md', '# Releases\n\nA signed tag starts the release.\n')]);
  for (const serving of [false, true]) {
    if (serving) await serve(sandbox);
    expect((await cairn(sandbox, ['doctor', '--reindex'])).stdout).toContain('made anew');
    expect((await cairn(sandbox, ['search', 'signed', 'tag'])).stdout).toContain('Releases');
  }
});

test('bad settings or a corrupt database get a clear message, and neither file is replaced', async ({ sandbox }) => {
  const settings = readFileSync(join(sandbox.data, 'settings.json'));
  const file = sandbox.write('.cairn/settings.json', '{ "excludedProject": ["clients"] }');
  expect(await cairn(sandbox, ['status', '--json'])).toEqual({
    code: 1,
    stdout: '',
    stderr: `cairn: ${file} is not valid: Unrecognized key: "excludedProject"\n`,
  });
  expect(readFileSync(file, 'utf8')).toContain('clients');

  sandbox.write('.cairn/settings.json', settings);
  const database = sandbox.write('.cairn/cairn.db', 'not a database, but something that the user wants');
  expect(await cairn(sandbox, ['serve'])).toMatchObject({ code: 1, stderr: expect.stringContaining('corrupt') });
  expect(await cairn(sandbox, ['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('corrupt') });
  expect(readFileSync(database, 'utf8')).toContain('the user wants');
});
