// What users stored with the first release must open, whole, in every later one.
import Database from 'better-sqlite3';
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { takeCall } from '../../../e2e/support/from-claude.ts';
import { manualClock } from '../../../e2e/support/manual-clock.ts';
import { repository } from '../../../e2e/support/repository.ts';
import { run } from '../../../e2e/support/run.ts';
import { FIXTURES } from '../../../e2e/support/sandbox.ts';
import { Talk } from '../../../e2e/support/talk.ts';
import { testSandbox } from '../../../e2e/support/test-core.ts';
import { askerOf } from '../../../e2e/support/test-worker.ts';
import { storedMessages } from '../../../e2e/support/transcript.ts';
import { claude } from '../../agents/claude/agent.ts';
import { codex } from '../../agents/codex/agent.ts';
import type { SettingsPatch } from '../../contract/settings.ts';
import { Core } from '../../core/core.ts';
import { pathsFor } from '../../core/paths.ts';
import { readOn } from '../../history/cursors.ts';
import { ensureProject, locate } from '../../projects/projects.ts';
import { indexFaults } from '../../search/check.ts';
import { startWorker } from '../../worker.ts';
import { Db } from '../db.ts';
import { openDb } from '../open.ts';
import { MIGRATIONS } from './index.ts';

const FOLDER = join(FIXTURES, 'format-1');
const fixture = (name: string) => readFileSync(join(FOLDER, name));

/** What later formats call the tables and columns of format 1. */
const RENAMED: Record<string, string> = { marks: 'numbers', 'jobs.lane': 'queue', 'jobs.alone': 'isolated' };
/** Cursors are tested by reading on from them, and the index by searching. */
const TESTED_BY_USE = /^(?:transcript_cursors|search_|sqlite_)/;

async function releasedStore(settings?: SettingsPatch) {
  const sandbox = await testSandbox(settings);
  sandbox.write('.cairn/cairn.db', fixture('cairn.db'));
  const released = new Database(sandbox.write('released.db', fixture('cairn.db')));
  sandbox.defer(() => released.close());
  return { sandbox, released, paths: pathsFor(sandbox.env) };
}

function namesOf(connection: Database.Database, type: string) {
  return connection.prepare<[string], string>('SELECT name FROM sqlite_schema WHERE type = ?').pluck().all(type);
}

function expectWhole(released: Database.Database, { connection }: Db) {
  for (const table of namesOf(released, 'table').filter((name) => !TESTED_BY_USE.test(name))) {
    const columns = released
      .prepare(`SELECT * FROM ${table}`)
      .columns()
      .map(({ name }) => name);
    const order = columns.map((_, index) => index + 1).join();
    const now = columns.map((column) => RENAMED[`${table}.${column}`] ?? column);
    const added = table === 'marks' ? "WHERE name <> 'redaction owed'" : '';
    expect(
      connection
        .prepare(`SELECT ${now.join()} FROM ${RENAMED[table] ?? table} ${added} ORDER BY ${order}`)
        .raw()
        .all(),
      table,
    ).toEqual(released.prepare(`SELECT * FROM ${table} ORDER BY ${order}`).raw().all());
  }
  for (const type of ['trigger', 'index']) {
    const kept = namesOf(released, type).filter((name) => !name.startsWith('sqlite_'));
    expect(namesOf(connection, type)).toEqual(expect.arrayContaining(kept));
  }
  expect(connection.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(connection.pragma('foreign_key_check')).toEqual([]);
}

test('migration 001 makes the very schema that was released', async () => {
  const { released, sandbox } = await releasedStore();
  const fresh = openDb({ database: join(sandbox.home, 'fresh.db'), backups: '' }, MIGRATIONS.slice(0, 1));
  const schema = 'SELECT name, sql FROM sqlite_schema ORDER BY name';
  expect(fresh.connection.prepare(schema).all()).toEqual(released.prepare(schema).all());
  fresh.close();
});

test('every row, index and trigger is still there, and a backup is kept', async () => {
  const { released, paths } = await releasedStore();
  const db = openDb(paths);
  expectWhole(released, db);
  expect(db.value('SELECT count(*) FROM pending_messages')).toBe(67);
  db.close();
  const backup = new Db(new Database(join(paths.backups, 'cairn-format-1.db')));
  expect(backup.value('SELECT count(*) FROM pending_messages')).toBe(67);
  backup.close();
});

test.for([
  'DROP TABLE conversations;',
  'RENAME TO conversations;',
  'DROP TABLE pending_messages;',
  'DROP TABLE transcript_cursors;',
])('an upgrade that is killed after %s loses nothing', async (statement) => {
  const { released, paths, sandbox } = await releasedStore();
  const script = `
      import Database from ${JSON.stringify(import.meta.resolve('better-sqlite3'))};
      import { openDb } from ${JSON.stringify(import.meta.resolve('../open.ts'))};
      const [statement, { exec }] = [${JSON.stringify(statement)}, Database.prototype];
      Database.prototype.exec = function (text) {
        if (!text.includes(statement)) return exec.call(this, text);
        // A tiny cache sends the unfinished work to the disk, as a large store would.
        exec.call(this, 'PRAGMA cache_size = 1; PRAGMA cache_spill = 1;' + text.slice(0, text.indexOf(statement)) + statement);
        process.kill(process.pid, 'SIGKILL');
      };
      openDb(${JSON.stringify(paths)});`;
  const killed = await run(sandbox, process.execPath, [sandbox.write('upgrade.mjs', script)], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(killed).toMatchObject({ code: process.platform === 'win32' ? 1 : null, stderr: '' });
  expect(statSync(`${paths.database}-wal`).size).toBeGreaterThan(0);

  const db = openDb(paths);
  expectWhole(released, db);
  db.close();
});

test('the transcripts are read on from where they were, in the turns that were open', async () => {
  const { sandbox } = await releasedStore();
  const core = new Core({ env: sandbox.env, lock: true });
  sandbox.defer(() => core.close());
  const sources = core.db.values<string>("SELECT name || '.jsonl' FROM history_cursors ORDER BY name GLOB 'rollout-*'");
  const before = storedMessages(core.db);
  const talk = new Talk({ sessionId: basename(sources[0]!, '.jsonl') });
  const more = [
    talk.toolResult('npm run report'),
    `${JSON.stringify({ timestamp: '2026-03-02T10:00:00Z', type: 'event_msg', payload: { type: 'user_message', message: 'Now the fees.' } })}\n`,
  ];
  for (const [index, { name, history }] of [claude, codex].entries()) {
    const path = sandbox.write(`moved/${basename(sources[index]!)}`, fixture(`${name}.jsonl`).toString() + more[index]);
    const saved = vi.spyOn(core.db, 'value');
    await readOn(core, history, path, new AbortController().signal);
    expect(saved.mock.calls.filter(([sql]) => sql.includes('WHERE line_id = ?')).length, 'lines read').toBeLessThan(3);
    saved.mockRestore();
  }
  expect(storedMessages(core.db).filter((message) => !before.includes(message))).toEqual([
    'tool_use: npm run report',
    'prompt: Now the fees.',
  ]);
  expect(core.db.value("SELECT session_id FROM pending_messages WHERE label = 'Now the fees.'")).toMatch(/^0199aaaa/);
});

test.for(['store', 'export'])('the %s works as it did', async (from) => {
  const { sandbox } = from === 'store' ? await releasedStore() : { sandbox: await testSandbox() };
  const clock = manualClock(Date.parse('2026-03-02T12:00:00Z'));
  const worker = await startWorker({ env: sandbox.env, mode: 'import', clock });
  sandbox.defer(() => worker.close());
  const { core } = worker;
  const ask = askerOf(worker);
  if (from === 'export') {
    const started = await ask('imports.start', { paths: [join(FOLDER, 'export.jsonl')] });
    expect(await ask('imports.wait', started)).toMatchObject({ refused: [], memories: 20 });
  }
  await expect
    .poll(() => ask('status'))
    .toMatchObject({
      messages: { pending: 0, failed: 6, summarized: 40, cancelled: 3 },
      toolCalls: { paired: 17, unpaired: 1 },
    });

  expect(await ask('memories.get', { id: 6 })).toMatchObject({ pinned: true });
  expect(await ask('memories.get', { id: 7 })).toMatchObject({ edited: true, files: ['src/total.ts'] });
  expect(await ask('memories.get', { id: 20 })).toMatchObject({ current: false, supersededBy: 21 });
  expect((await ask('recall.receipts', { sessionId: 'later' })).opened).toMatchObject([{ id: 1 }]);
  expect(
    (await ask('recall.receipts', { sessionId: 'cart' })).injected.length +
      (await ask('recall.receipts', { sessionId: 'later' })).injected.length,
  ).toBe(1);
  expect((await ask('usage.report', { days: 1 })).total).toMatchObject({ calls: 16, unknownCalls: 4 });
  expect((await ask('search', { q: 'mail queue', kinds: ['observation'] })).results[0]).toMatchObject({ id: 24 });
  expect(indexFaults(core.db)).toEqual([]);
  expect(
    core.db.sql('SELECT DISTINCT tool, action FROM pending_messages WHERE tool IS NOT NULL ORDER BY 1').raw().all(),
  ).toEqual([
    ['Bash', 'command'],
    ['Edit', 'edit'],
    ['Grep', 'search'],
    ['Read', 'read'],
    ['TodoWrite', 'tasks'],
    ['Write', 'edit'],
    ['apply_patch', 'edit'],
    ['mcp__plugin_cairn_cairn__search', 'cairn'],
  ]);
  expect(core.db.values('SELECT tool_use_id FROM pending_messages WHERE never_ran')).toEqual(['psql -c drop']);

  const late = { cwd: '/home/dev/shop', toolUseId: 'late', use: { tool: 'Bash', input: {} } };
  const { promptId, at } = core.db.row<{ promptId: string; at: number }>(
    'SELECT prompt_id AS promptId, started_at AS at FROM turns WHERE private',
  );
  const pausedAt = core.db.value<number>('SELECT started_at FROM capture_pauses');
  expect(takeCall(core, { ...late, sessionId: 'cart', promptId })).toEqual({ ok: false, reason: 'private' });
  expect(takeCall(core, { ...late, sessionId: 'new', at: pausedAt })).toEqual({ ok: false, reason: 'paused' });
  expect(takeCall(core, { ...late, sessionId: 'gone', at })).toEqual({ ok: false, reason: 'forgotten' });
});

test('two clones that were two projects stay two, and work in each goes on in its own', async () => {
  const { sandbox, paths } = await releasedStore();
  const [one, two, third] = ['one', 'two', 'third'].map(
    (name) => repository(sandbox, name, 'git@github.com-work:team/clone.git').root,
  );
  const old = new Database(paths.database);
  const insert = old.prepare("INSERT INTO projects (path, name, remote) VALUES (?, ?, 'github.com-work/team/clone')");
  const ids = [one!, two!, 'c:/code/shop'].map((path) => Number(insert.run(path, basename(path)).lastInsertRowid));
  old.close();
  const db = openDb(paths);
  sandbox.defer(() => db.close());
  const folders = [one!, two!, String.raw`C:\code\shop`, third!];
  expect(folders.map((folder) => ensureProject(db, locate(folder)))).toEqual([...ids, ids[0]]);
});
