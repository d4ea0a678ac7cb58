import Database from 'better-sqlite3';
import { hash } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testCore, testSandbox } from '../../e2e/support/test-core.ts';
import { Core } from '../core/core.ts';
import { pathsFor } from '../core/paths.ts';
import { FolderLocked } from './lock.ts';
import { readNumber, writeNumber } from './numbers.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { openDb } from './open.ts';

async function closedStore() {
  const paths = pathsFor((await testSandbox()).env);
  const db = openDb(paths);
  writeNumber(db, 'kept', 7);
  db.close();
  return paths;
}

test('a store that skipped versions is backed up, then takes each migration in turn', async () => {
  const paths = await closedStore();
  const db = openDb(paths, [
    ...MIGRATIONS,
    'ALTER TABLE numbers ADD extra INTEGER',
    'UPDATE numbers SET extra = value + 1',
  ]);
  expect(db.value('SELECT extra FROM numbers')).toBe(8);
  db.close();

  const backup = new Database(join(paths.backups, `cairn-format-${MIGRATIONS.length}.db`), { readonly: true });
  expect(backup.prepare('SELECT * FROM numbers').all()).toEqual([{ name: 'kept', value: 7 }]);
  backup.close();
});

test('a migration that breaks off changes nothing', async () => {
  const paths = await closedStore();
  expect(() => openDb(paths, [...MIGRATIONS, 'DELETE FROM numbers; SELECT * FROM missing'])).toThrow('missing');
  const db = openDb(paths);
  expect(readNumber(db, 'kept')).toBe(7);
  db.close();
});

test('a migration that would leave rows without their parent changes nothing', async () => {
  const paths = await closedStore();
  const orphan = "INSERT INTO payloads (message_id, body) VALUES (99, 'text')";
  expect(() => openDb(paths, [...MIGRATIONS, orphan])).toThrow('rows of payloads without their pending_messages');
  const db = openDb(paths);
  expect(db.values('SELECT body FROM payloads')).toEqual([]);
  expect(() => db.sql(orphan).run()).toThrow('FOREIGN KEY');
  db.close();
});

test('the released migrations have not changed', () => {
  const released = ['10507f18430a3c4b2b4121ed80869370355801d15b50e8c2e341bef1727ca8d3'];
  expect(MIGRATIONS.slice(0, released.length).map((text) => hash('sha256', text))).toEqual(released);
});

test('a newer or corrupt file is refused and left as it is', async () => {
  const paths = await closedStore();
  openDb(paths, [...MIGRATIONS, 'SELECT 1']).close();
  const newer = readFileSync(paths.database);
  expect(() => openDb(paths)).toThrow('written by a newer Cairn');
  expect(readFileSync(paths.database).equals(newer)).toBe(true);

  writeFileSync(paths.database, 'not a database'.repeat(100));
  expect(() => openDb(paths)).toThrow('corrupt or not a database');
  expect(readFileSync(paths.database, 'utf8')).toBe('not a database'.repeat(100));
});

test('a data folder is owner-only and has one worker at a time', async () => {
  const { env, data } = await testSandbox();
  const first = new Core({ env, lock: true });
  if (process.platform !== 'win32') expect(statSync(data).mode & 0o777).toBe(0o700);
  expect(() => new Core({ env, lock: true })).toThrow(FolderLocked);
  first.close();
  new Core({ env, lock: true }).close();
});

test('a write that throws does not fail the others of its commit', async () => {
  const { db } = (await testCore()).core;
  const outcomes = await Promise.allSettled(
    ['a', 'bad', 'c'].map((name) =>
      db.commit(() => {
        writeNumber(db, name, 1);
        if (name === 'bad') throw new Error('no');
      }),
    ),
  );
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(db.values('SELECT name FROM numbers')).toEqual(['a', 'c']);
});
