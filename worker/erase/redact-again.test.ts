import Database from 'better-sqlite3';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeCall, takePrompt } from '../../e2e/support/from-claude.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { observerReply } from '../../e2e/support/mock-model.ts';
import { FIXTURES } from '../../e2e/support/sandbox.ts';
import { testCore, testSandbox } from '../../e2e/support/test-core.ts';
import { testQueue } from '../../e2e/support/test-queue.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { askerOf, testWorker } from '../../e2e/support/test-worker.ts';
import { DAY } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { Db } from '../db/db.ts';
import { backupOf } from '../db/open.ts';
import { oweRedaction, redactionOwed } from '../privacy/redaction-owed.ts';
import { startWorker } from '../worker.ts';
import { sweep } from './retention.ts';

const SECRET = 'DB_PASSWORD_PROD=canary';
const settled = (core: Core) => expect.poll(() => redactionOwed(core), { timeout: 20_000 }).toBe('nothing');

test('an upgraded store is redacted again, in every table, the index and the backup, and the words beside a secret stay', async () => {
  const sandbox = await testSandbox();
  const old = new Database(sandbox.write('.cairn/cairn.db', readFileSync(join(FIXTURES, 'format-1/cairn.db'))));
  old.exec(`
    UPDATE payloads SET body = iif(json_valid(body), json_set(body, '$.note', '${SECRET} zebra'), body || ' ${SECRET} zebra');
    UPDATE memories SET narrative = narrative || ' ${SECRET} zebra', facts = '["${SECRET}"]';
    UPDATE conversations SET title = '${SECRET}';
    UPDATE turns SET branch = 'fix/ghp_${'canary'.repeat(6)}';
    UPDATE jobs SET raw_reply = '${SECRET}' WHERE phase = 'failed';
    UPDATE receipts SET text = '${SECRET}';
    UPDATE search_documents SET terms = terms || ' canary ';
    INSERT INTO search_terms (search_terms) VALUES ('rebuild');`);
  const counts = ['payloads', 'memories', 'pending_messages'].map((table) => `(SELECT count(*) FROM ${table})`).join();
  const rows = old.prepare(`SELECT ${counts}`).get();
  old.close();

  const worker = await startWorker({ env: sandbox.env, mode: 'import' });
  sandbox.defer(() => worker.close());
  expect(redactionOwed(worker.core)).toBe('rows');
  await settled(worker.core);

  expect(filesHolding(sandbox.data, 'canary')).toEqual([]);
  const backup = new Db(new Database(backupOf(worker.core.paths.backups, 1)));
  sandbox.defer(() => backup.close());
  expect(backup.row(`SELECT ${counts}`)).toEqual(rows);
  expect(backup.value('SELECT narrative FROM memories WHERE id = 6')).toMatch(/=\[redacted\] zebra$/);
  expect(backup.value('SELECT count(*) FROM search_backlog WHERE key = 6')).toBe(1);
  expect(backup.connection.pragma('integrity_check', { simple: true })).toBe('ok');
  const ask = askerOf(worker);
  expect((await ask('search', { q: 'zebra' })).results).not.toEqual([]);
  expect((await ask('memories.get', { id: 6 })).narrative).toMatch(/ DB_PASSWORD_PROD=\[redacted\] zebra$/);
});

test('what was stored with redaction off goes when it is turned on, and a prompt still meets its transcript line', async () => {
  const { core, sandbox } = await testWorker({ redactSecrets: false });
  const origin = { sessionId: 's', cwd: sandbox.project, promptId: 'p' };
  const text = `${'Deploy it. '.repeat(13)}ghp_${'canary'.repeat(6)}`;
  const prompt = takePrompt(core, { ...origin, text });
  const use = { tool: 'Read', input: { file_path: '.env' } };
  takeCall(core, { ...origin, toolUseId: 'c', use, result: { response: 'MAILER=canary', isError: false } });
  expect(filesHolding(sandbox.data, 'canary')).not.toEqual([]);

  core.updateSettings({ redactSecrets: true });
  await settled(core);
  expect(filesHolding(sandbox.data, 'canary')).toEqual([]);
  expect(takePrompt(core, { ...origin, text, line: { id: 'line' } })).toEqual(prompt);
});

test('a queued job waits for the pass, and is then sent without the secret', async () => {
  const { core, batch, drain, model } = await testQueue('openai', (request) => observerReply(request));
  core.updateSettings({ redactSecrets: false });
  await expect.poll(() => core.db.value("SELECT value FROM numbers WHERE name = 'redaction owed'")).toBeTruthy();
  // Enough rows that the pass takes many slices, with the job's own row last.
  core.db.transaction(() => {
    for (let call = 0; call < 300; call++)
      takeCall(core, {
        sessionId: 'filler',
        cwd: '/',
        toolUseId: `${call}`,
        result: { response: 'a key '.repeat(5000), isError: false },
      });
  });
  batch([`${SECRET} make deploy`]);
  core.updateSettings({ redactSecrets: true });
  await settled(core);
  await drain();

  const sent = model.requests.map(({ raw }) => raw).join('');
  expect(sent).toContain('DB_PASSWORD_PROD=[redacted] make deploy');
  expect(sent).not.toContain('canary');
});

test('an agent is given no secret while the pass has yet to reach it', async () => {
  const { core, memory, start, sandbox } = await testRecall();
  memory(`Deploy with ${SECRET} set`, { pinned: true });
  oweRedaction(core.db, 'rows');

  const searched = await (await mcpClient(sandbox)).call('search', { query: 'deploy' });
  for (const given of [await start(), searched]) {
    expect(given).toContain('Deploy with DB_PASSWORD_PROD=[redacted] set');
    expect(given).not.toContain('canary');
  }
});

test("an upgrade's backup goes after a week, and a file of the user's beside it stays", async () => {
  const clock = manualClock();
  const { core, sandbox } = await testCore({}, clock);
  for (const name of ['cairn-format-1.db', 'mine.db']) sandbox.write(`.cairn/backups/${name}`, '');
  clock.advance(6 * DAY);
  await sweep(core);
  expect(readdirSync(core.paths.backups)).toHaveLength(2);
  clock.advance(2 * DAY);
  await sweep(core);
  expect(readdirSync(core.paths.backups)).toEqual(['mine.db']);
});
