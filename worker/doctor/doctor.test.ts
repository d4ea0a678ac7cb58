import { chmodSync, closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testWorker, type TestWorker } from '../../e2e/support/test-worker.ts';
import { HOUR } from '../core/clock.ts';
import { hookScript } from '../agents/claude/plugin-folder.ts';

async function check({ ask }: TestWorker, wanted: string) {
  return (await ask('doctor')).find(({ name }) => name === wanted);
}

const wrong = (detail: string, fix: string) => ({
  ok: false,
  detail: expect.stringContaining(detail),
  fix: expect.stringContaining(fix),
});

test('the hook is judged by its real round trip, which stores nothing', async () => {
  const machine = await testWorker();
  const { core, sandbox } = machine;
  expect(await check(machine, 'Hook')).toMatchObject({ ok: true });
  expect(core.db.value('SELECT count(*) FROM conversations')).toBe(0);

  core.env.PATH = sandbox.project;
  expect(await check(machine, 'Hook')).toMatchObject(wrong('needs curl', 'Install'));
  await expect(machine.ask('plugin.connect')).rejects.toThrow(/needs curl.* Install /);
  rmSync(hookScript(core.paths));
  expect(await check(machine, 'Hook')).toMatchObject(wrong('script is missing', 'cairn connect'));
});

test.skipIf(process.platform === 'win32')('a missing or old Claude Code is named', async () => {
  const machine = await testWorker({ observer: { kind: 'claude', executable: '/nowhere/claude' } });
  expect(await check(machine, 'Claude Code')).toMatchObject(wrong('/nowhere/claude', 'observer.executable'));
  const executable = machine.sandbox.write('old-claude', '#!/bin/sh\necho "2.0.1 (Claude Code)"\n');
  chmodSync(executable, 0o755);
  machine.core.updateSettings({ observer: { executable } });
  expect(await check(machine, 'Claude Code')).toMatchObject(wrong('2.0.1 is too old', 'claude update'));
  machine.core.updateSettings({ observer: { kind: 'local' } });
  expect(await check(machine, 'Claude Code')).toMatchObject(wrong('needs 2.1.150', 'claude update'));
  await expect(machine.ask('plugin.connect')).rejects.toThrow('needs 2.1.150');
});

test('a paused queue shows its first real error, and doctor itself calls no model', async () => {
  const machine = await testWorker({ observer: { kind: 'claude' } });
  const { model } = machine.sandbox;
  expect(await check(machine, 'Observer')).toMatchObject({ ok: true });
  expect(model.requests).toEqual([]);

  model.respond = () => ({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
  machine.turn({ reply: 'Done.' });
  await expect.poll(async () => (await machine.ask('status')).paused).not.toBeNull();
  const { paused } = await machine.ask('status');
  expect(await check(machine, 'Observer')).toMatchObject(wrong(paused!.reason, 'tries again'));
  expect(await check(machine, 'Database')).toMatchObject({ ok: true });
});

test('results are wrong when messages have failed, or have waited with nothing stored', async () => {
  const machine = await testWorker({ observer: { kind: 'openai' } });
  expect(await check(machine, 'Observer')).toMatchObject(wrong('is not set', 'observer.baseUrl'));
  machine.turn({ reply: 'Done.' });
  await expect.poll(async () => (await machine.ask('status')).paused).not.toBeNull();
  machine.core.db.sql('UPDATE jobs SET run_at = ?').run(machine.clock.now() - 2 * HOUR);
  expect(await check(machine, 'Results')).toMatchObject(wrong('Messages waiting since', 'observer'));
  machine.core.db.sql("UPDATE jobs SET phase = 'failed', failed_reason = 'The reply was prose.'").run();
  expect(await check(machine, 'Results')).toMatchObject(wrong('The reply was prose.', 'Retry'));
});

test('damage that the worker has not met yet is found', async () => {
  const machine = await testWorker();
  const { db, paths } = machine.core;
  const page = db.value<number>("SELECT rootpage FROM sqlite_schema WHERE name = 'memory_concepts'")!;
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const file = openSync(paths.database, 'r+');
  writeSync(
    file,
    Buffer.alloc(64, 0xff),
    0,
    64,
    (page - 1) * Number(db.connection.pragma('page_size', { simple: true })),
  );
  closeSync(file);
  expect(await check(machine, 'Database')).toMatchObject(wrong('is damaged', 'move cairn.db away'));
});
