import Database from 'better-sqlite3';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/test-core.ts';
import { readBytes, START_BYTES } from '../../core/files.ts';
import { isClaudeMem } from './recognise.ts';

test.for(['delete', 'wal'])('a database is told by its tables, wherever they are declared (%s)', async (journal) => {
  const path = join((await testSandbox()).home, 'claude-mem.db');
  const db = new Database(path);
  const recognised = () => isClaudeMem(readBytes(path, 0, START_BYTES), path);
  db.exec('CREATE TABLE customers (id)');
  db.pragma(`journal_mode = ${journal}`);
  db.transaction(() => {
    for (let index = 0; index < 200; index++) db.exec(`CREATE TABLE orders_${index} (a_column_with_a_long_name TEXT)`);
  })();
  expect(recognised()).toBe(false);
  db.exec('CREATE TABLE sdk_sessions (id)');
  expect(recognised()).toBe(true);
  db.close();
});
