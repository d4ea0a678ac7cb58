import Database from 'better-sqlite3';
import { readFileSync, writeSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { seeded } from '../../e2e/support/random.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { wipeTraces } from './wipe.ts';

const { signal } = new AbortController();

/** A table and an index of several megabytes, whose rows have moved about before every other one was deleted. */
async function churned() {
  const { core, sandbox } = await testCore();
  const { db } = core;
  const random = seeded(13).next;
  db.connection.exec('CREATE TABLE churn (id INTEGER PRIMARY KEY, text TEXT); CREATE INDEX churned ON churn (text)');
  const write = (word: string, id = Math.floor(random() * 1e6)) =>
    db.sql('INSERT OR REPLACE INTO churn VALUES (?, ?)').run(id, word.repeat(1 + random() ** 6 * 1000));
  db.transaction(() => {
    for (let row = 0; row < 6000; row++) write(row % 2 ? `${random()} kept` : `${random()} CANARY`);
  });
  db.sql("DELETE FROM churn WHERE text LIKE '%CANARY%'").run();
  return { db, sandbox, write };
}

test('the copies that secure_delete leaves are wiped while rows are written, and no row changes', async () => {
  const { db, sandbox, write } = await churned();
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  expect(filesHolding(sandbox.data, 'CANARY')).not.toEqual([]);
  const rows = () => db.values("SELECT text FROM churn WHERE text LIKE '%kept%' ORDER BY id");
  const before = rows();

  const wiping = { done: false };
  const wiped = wipeTraces(db, signal).then(() => (wiping.done = true));
  let written = 0;
  while (!wiping.done) await db.commit(() => Array.from({ length: 20 }, () => write('new', -++written)));
  await wiped;
  db.sql("UPDATE churn SET text = upper(text) WHERE id % 7 = 0 AND text LIKE 'new%'").run();

  expect(written).toBeGreaterThan(40);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
  expect(db.connection.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(rows()).toEqual(before);
});

test('it does not wait for a reader of an older state, and says why', async () => {
  const { db, sandbox, write } = await churned();
  const reader = new Database(db.connection.name, { readonly: true });
  sandbox.defer(() => reader.close());
  reader.exec('BEGIN; SELECT count(*) FROM churn');
  write('new');
  await expect(wipeTraces(db, signal)).rejects.toThrow('another program is reading');
  reader.exec('COMMIT');
  await wipeTraces(db, signal);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('a page whose header is damaged keeps its rows', async () => {
  const { db } = await churned();
  db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const { at, size } = db.row<{ at: number; size: number }>(
    "SELECT (pageno - 1) * pgsize AS at, pgsize AS size FROM dbstat WHERE name = 'churn' AND pagetype = 'leaf' AND ncell > 3",
  );
  // It now says that the cells start at its very end.
  writeSync(db.file(), Uint8Array.of(size >> 8, 0), 0, 2, at + 5);
  const page = () => readFileSync(db.connection.name).subarray(at, at + size);
  const before = page();
  await wipeTraces(db, signal);
  expect(page()).toEqual(before);
});
