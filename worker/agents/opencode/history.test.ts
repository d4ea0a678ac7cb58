import Database from 'better-sqlite3';
import { copyFileSync, existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURES, type Sandbox } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { testWorker } from '../../../e2e/support/test-worker.ts';
import { importTranscript, storedMessages } from '../../../e2e/support/transcript.ts';
import { startFollowing } from '../../history/choosing.ts';
import { readOn } from '../../history/cursors.ts';
import { startWatcher } from '../../history/watcher.ts';
import { opencode } from './agent.ts';
import { history } from './history.ts';

const MESSAGES = 18;

function recorded(sandbox: Sandbox, path: string, ...pragmas: string[]): Database.Database {
  const theirs = new Database(sandbox.write(path, ''));
  sandbox.defer(() => theirs.close());
  for (const pragma of ['synchronous = OFF', ...pragmas]) theirs.pragma(pragma);
  return theirs.exec(readFileSync(join(FIXTURES, 'opencode/opencode.sql'), 'utf8'));
}

test.for<[string, (theirs: Database.Database) => unknown, RegExp]>([
  ['locked', (theirs) => theirs.exec('BEGIN EXCLUSIVE'), /^Another program has locked OpenCode's/],
  ['cut short', ({ name }) => truncateSync(name, statSync(name).size / 2), /^OpenCode's database is damaged/],
  ['without a table', (theirs) => theirs.exec('DROP TABLE part'), /^Its tables are not those/],
  ['without a column', (theirs) => theirs.exec('ALTER TABLE session DROP directory'), /no such column: directory/],
])('a database that is %s is refused by name, and the import goes on', async ([, damage, reason]) => {
  const { core, sandbox, ask } = await testWorker();
  damage(recorded(sandbox, 'in/a/opencode.db'));
  recorded(sandbox, 'in/b/opencode.db');
  const { id } = await ask('imports.start', { paths: [join(sandbox.home, 'in')], local: true });
  expect((await ask('imports.wait', { id })).refused).toEqual([
    { path: join(sandbox.home, 'in/a/opencode.db'), reason: expect.stringMatching(reason) },
  ]);
  expect(storedMessages(core.db)).toHaveLength(MESSAGES);
});

test('a copy is whole with its log, and is refused if all was still in the log', async () => {
  const { core, sandbox } = await testCore();
  const { name } = recorded(sandbox, 'opencode.db', 'journal_mode = WAL');
  const [alone, whole] = [sandbox.write('a/opencode.db', ''), sandbox.write('b/opencode.db', '')];
  for (const copy of [alone, whole]) copyFileSync(name, copy);
  copyFileSync(`${name}-wal`, `${whole}-wal`);
  await expect(importTranscript(core, alone)).rejects.toThrow('copy its -wal file too');
  await importTranscript(core, whole);
  expect(storedMessages(core.db)).toHaveLength(MESSAGES);
});

test('a damaged prompt fails by its id, and keeps only its own turn out', async () => {
  const { core, sandbox } = await testCore();
  const { name } = recorded(sandbox, 'opencode.db').exec(
    'UPDATE message SET data = substr(data, 1, 9) WHERE rowid = 1',
  );
  await importTranscript(core, name);
  expect(core.db.values('SELECT failed_reason FROM jobs WHERE failed_reason IS NOT NULL')).toEqual([
    expect.stringMatching(/, message msg_\w+: not valid JSON\. It may be a private prompt/),
  ]);
  expect(storedMessages(core.db)).toContain('prompt: Anything else?');
  expect(storedMessages(core.db)).not.toContain('tool_use: node lint.js');
});

test('one that is locked when it is chosen is tried again by itself, and its history stays out', async () => {
  const { core, sandbox } = await testCore();
  const holder = recorded(sandbox, '.local/share/opencode/opencode.db').exec(
    'UPDATE message SET time_created = 1000; BEGIN EXCLUSIVE',
  );
  await startFollowing(core, opencode, core);
  const watcher = await startWatcher(core, [opencode]);
  sandbox.defer(() => watcher.close());
  await expect.poll(() => [...core.problems.values()].join()).toContain("locked OpenCode's database");
  holder.exec('ROLLBACK');
  await expect.poll(() => core.problems.size, { timeout: 20_000 }).toBe(0);
  expect(storedMessages(core.db)).toEqual([]);
});

test('one that OpenCode is still making is not opened, and is read once its log holds something', async () => {
  const { core, sandbox } = await testCore();
  const path = sandbox.write('opencode.db', '');
  const read = () => readOn(core, history, path, new AbortController().signal);
  // Whoever opened it now would meet this lock.
  const maker = new Database(path).exec('BEGIN EXCLUSIVE');
  await expect(read()).resolves.toBeUndefined();
  expect(JSON.parse(await history.cursorAtEnd(path))).toMatchObject({ floor: 0 });

  maker.exec('ROLLBACK; PRAGMA journal_mode = WAL').close();
  await read();
  // Reading it now would have made a log.
  expect(existsSync(`${path}-wal`)).toBe(false);

  recorded(sandbox, 'opencode.db', 'journal_mode = WAL');
  await read();
  expect(storedMessages(core.db)).toHaveLength(MESSAGES);
});
