import { closeSync, openSync, readFileSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idsIn } from '../e2e/support/hook.ts';
import { mcpClient } from '../e2e/support/mcp.ts';
import type { Sandbox } from '../e2e/support/sandbox.ts';
import { Talk } from '../e2e/support/talk.ts';
import { testRecall } from '../e2e/support/test-recall.ts';
import { testWorker } from '../e2e/support/test-worker.ts';
import { Refusal } from './contract/rpc.ts';
import { DAY, MINUTE, systemClock } from './core/clock.ts';
import type { Core } from './core/core.ts';
import { startWorker } from './worker.ts';

const PROMPT = { hook_event_name: 'UserPromptSubmit', session_id: 's1', prompt: 'Add a feed' };

function fillDisk({ db }: Core) {
  db.connection.pragma('incremental_vacuum');
  db.connection.pragma(`max_page_count = ${db.connection.pragma('page_count', { simple: true }) as number}`);
  return () => db.connection.pragma('max_page_count = 1000000');
}

/** Posts as a hook that has read the endpoint already. */
function poster({ data, project }: Sandbox) {
  const { port, token } = JSON.parse(readFileSync(join(data, 'endpoint.json'), 'utf8'));
  return (path: string, body?: object) =>
    fetch(`http://127.0.0.1:${port}${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: 'POST', body: JSON.stringify({ cwd: project, ...body }) }),
    });
}

test('a full disk pauses the local jobs, and jobs and transcripts go on by themselves when there is room', async () => {
  const { ask, core, clock, sandbox, turn } = await testWorker({ watchTranscripts: true });
  const reply = 'The widget was rebuilt from its parts. '.repeat(20);
  for (let index = 0; index < 100; index++) turn({ prompt: `Rebuild widget ${index}`, reply: `${index}: ${reply}` });
  const makeRoom = fillDisk(core);
  const talk = new Talk();
  sandbox.write(talk.path, talk.turn(`Describe the zeppelin. ${'Be thorough. '.repeat(3000)}`, 'ls'));
  await expect
    .poll(() => ask('status'))
    .toMatchObject({
      paused: { cause: 'storage', reason: expect.stringContaining('The disk is full') },
      problems: [{ message: expect.stringContaining('The disk is full') }],
      messages: { failed: 0 },
    });

  makeRoom();
  await expect
    .poll(() => (clock.advance(MINUTE), ask('status')))
    .toMatchObject({ paused: null, problems: [], messages: { pending: 0, failed: 0, summarized: 203 } });
});

test.for(['the folder is deleted', 'the database is moved', 'its log is deleted'])(
  'when %s, no event is acknowledged and the problem is shown',
  async (what) => {
    const { core, sandbox } = await testWorker();
    const post = poster(sandbox);
    const { database } = core.paths;
    if (what === 'the database is moved') renameSync(database, `${database}.old`);
    else rmSync(what === 'its log is deleted' ? `${database}-wal` : sandbox.data, { recursive: true });

    const problem = { message: expect.stringContaining(`${database}: It was moved or deleted`) };
    expect(await (await post('/api/status')).json()).toMatchObject({ health: 'failing', problems: [problem] });
    const refused = await post('/api/hook', PROMPT);
    expect([refused.status, await refused.json()]).toEqual([507, { error: problem.message }]);
  },
);

test('a database that is put back takes events again', async () => {
  const { ask, core, sandbox } = await testWorker();
  const post = poster(sandbox);
  renameSync(core.paths.database, join(sandbox.home, 'elsewhere'));
  expect((await post('/api/hook', PROMPT)).status).toBe(507);
  renameSync(join(sandbox.home, 'elsewhere'), core.paths.database);
  expect((await post('/api/hook', PROMPT)).status).toBe(204);
  expect(await ask('status')).toMatchObject({ problems: [], messages: { pending: 1 } });
});

test('a database that is corrupted under a running worker is named with the way out, by every route', async () => {
  const { ask, core, clock, sandbox, turn, worker } = await testWorker();
  turn({ prompt: 'Add a feed', commands: ['ls'] });
  await ask('search', { q: 'feed' });
  core.db.connection.pragma('wal_checkpoint(TRUNCATE)');
  const { database } = core.paths;
  const file = openSync(database, 'r+');
  const garbage = Buffer.alloc(statSync(database).size - 4096, 'x');
  writeSync(file, garbage, 0, garbage.length, 4096);
  closeSync(file);
  core.db.connection.pragma('shrink_memory');

  const message = expect.stringMatching(/cairn\.db: The database is corrupt\. Quit Cairn, move the file away/);
  const post = poster(sandbox);
  expect(await (await post('/api/hook', PROMPT)).json()).toEqual({ error: message });
  expect(await (await post('/api/search?q=feed')).json()).toEqual({ error: message });
  expect(await worker.request('memories.list', {})).toEqual({ ok: false, reason: message });
  await expect((await mcpClient(sandbox)).call('search', { query: 'feed' })).rejects.toMatchObject({ message });
  clock.advance(DAY);
  expect((await ask('status')).problems).toContainEqual({ key: 'database', message });

  await worker.close();
  const restart = startWorker({ env: sandbox.env, mode: 'serve' });
  await expect(restart).rejects.toBeInstanceOf(Refusal);
  await expect(restart).rejects.toMatchObject({ message });
});

test('what was captured while the clock was far ahead runs once it is set back', async () => {
  const { ask, clock, turn, core } = await testWorker();
  clock.advance(40 * DAY);
  turn({ prompt: 'Add a feed', commands: ['make feed'] });
  clock.advance(-40 * DAY);
  core.changed('activity');
  await expect.poll(async () => (await ask('status')).messages).toMatchObject({ pending: 0, summarized: 2 });
});

test("a timer past Node's limit does not fire at once", async () => {
  const fired: string[] = [];
  const cancel = systemClock.after(40 * DAY, () => fired.push('late'));
  await new Promise<void>((resolve) => systemClock.after(5, resolve));
  cancel();
  expect(fired).toEqual([]);
});

test('when recall throws halfway, the event is stored and the memory is given next time', async () => {
  const { ask, core, memory, prompt } = await testRecall();
  const id = memory('Invoices are numbered without gaps');
  core.db.connection.exec(
    "CREATE TEMP TRIGGER broken BEFORE INSERT ON receipt_items BEGIN SELECT RAISE(ABORT, 'a bug'); END",
  );
  expect(await prompt('How are invoices numbered?')).toBe('');
  expect(await ask('status')).toMatchObject({ messages: { pending: 1 }, problems: [{ key: 'recall' }] });

  core.db.connection.exec('DROP TRIGGER broken');
  expect(idsIn(await prompt('How are invoices numbered, again?'))).toEqual([id]);
  expect((await ask('recall.receipts', { sessionId: 's1' })).injected).toHaveLength(1);
});
