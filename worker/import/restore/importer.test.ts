import fc from 'fast-check';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { takeCall } from '../../../e2e/support/from-claude.ts';
import { postHook } from '../../../e2e/support/hook.ts';
import { FIXTURES } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { testWorker, type TestWorker } from '../../../e2e/support/test-worker.ts';
import type { Import } from '../../contract/imports.ts';
import { Refusal } from '../../contract/rpc.ts';
import { HOUR, MINUTE } from '../../core/clock.ts';
import type { Core } from '../../core/core.ts';
import { correctMemory } from '../../memory/edit.ts';
import { requireMemory } from '../../memory/read.ts';
import { wasCapturePaused } from '../../privacy/pauses.ts';
import { bookCall, recordUsage } from '../../usage/ledger.ts';
import { exportImporter } from './importer.ts';

const TRANSCRIPTS = join(FIXTURES, 'claude-code/transcripts');
const SECRET = 'sk-ant-api03-CANARY0123456789abcdef';

const draft = (title: string) => ({
  type: 'decision' as const,
  title,
  narrative: `Because of ${title}.`,
  facts: ['A fact'],
  concepts: ['storage'],
  files: ['src/store.ts'],
});

async function importInto({ ask }: TestWorker, path: string): Promise<Import> {
  return ask('imports.wait', await ask('imports.start', { paths: [path] }));
}

async function exportOf({ ask, sandbox }: TestWorker, projectId?: number): Promise<string> {
  const path = join(sandbox.home, 'export.jsonl');
  await ask('export', { path, format: 'jsonl', projectId });
  return path;
}

/** Without the header, which has the time of the export. */
const recordsOf = async (machine: TestWorker) =>
  readFileSync(await exportOf(machine), 'utf8')
    .split('\n')
    .slice(1);

const settled = ({ ask }: TestWorker) => expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
const titles = async ({ ask }: TestWorker) => (await ask('memories.list')).items.map(({ title }) => title);

/** A store with some of every kind of record. */
async function livedIn() {
  const machine = await testWorker();
  const { ask, core, turn, clock, sandbox } = machine;
  turn({ prompt: 'Move the sessions to Postgres', commands: ['npm test'], reply: 'Moved the sessions.' });
  turn({ prompt: '<private>salary</private>', promptId: 'private-turn' });
  turn({ sessionId: 'regret', prompt: 'Something regrettable', reply: 'Regrettably done.' });
  takeCall(core, {
    sessionId: 's2',
    cwd: sandbox.project,
    toolUseId: 'lone',
    use: { tool: 'Read', input: {} },
  });
  await settled(machine);
  await ask('forget', { sessionId: 'regret' });

  const projectId = (await ask('projects.list'))[0]!.id;
  const add = async (title: string) => (await ask('memories.add', { projectId, ...draft(title) })).id;
  const [pinned, edited] = [await add('Deploy on Tuesdays'), await add('Use tabs')];
  await ask('memories.pin', { id: pinned, pinned: true });
  await ask('memories.edit', { id: edited, ...draft('Use spaces') });
  await ask('memories.delete', { id: await add('Use CVS'), deleted: true });
  const old = await add('Keep sessions in Redis');
  core.db.sql("UPDATE memories SET author = 'agent' WHERE id = ?").run(old);
  const replacement = correctMemory(core, requireMemory(core.db, old), {
    sessionId: 's1',
    draft: draft('Keep sessions in Postgres'),
  });
  const usage = { model: 'claude-haiku-4-5', input: 900, output: 40, cacheRead: 0, cacheWrite: 0, reasoning: null };
  recordUsage(core, bookCall(core, 'extract', 5000, { id: 1, projectId, sessionId: 's1' }), usage);
  bookCall(core, 'test', 700);

  await postHook(sandbox, { hook_event_name: 'SessionStart', session_id: 's3' });
  core.db.sql("INSERT INTO opened_memories VALUES ('s3', ?, ?)").run(pinned, clock.now());

  clock.advance(-2 * HOUR);
  await ask('capture.pause', { paused: true });
  clock.advance(MINUTE);
  await ask('capture.pause', { paused: false });
  clock.advance(2 * HOUR - MINUTE);
  return { ...machine, projectId, pinned, edited, old, replacement };
}

async function another(than: TestWorker, settings?: Parameters<typeof testWorker>[0]): Promise<TestWorker> {
  const machine = await testWorker(settings);
  machine.clock.advance(than.clock.now() - machine.clock.now());
  return machine;
}

function repository({ sandbox }: TestWorker, folder: string, url: string): string {
  sandbox.write(`${folder}/.git/config`, `[remote "origin"]\n\turl = ${url}\n`);
  mkdirSync(join(sandbox.home, folder), { recursive: true });
  return join(sandbox.home, folder);
}

test('an empty store gets the same records, memories, links and search results, and a repeat adds nothing', async () => {
  const from = await livedIn();
  await importInto(from, TRANSCRIPTS);
  const records = await recordsOf(from);
  expect(new Set(records.filter(Boolean).map((line) => JSON.parse(line).record)).size).toBe(15);

  const to = await another(from);
  const path = await exportOf(from);
  expect(await importInto(to, path)).toMatchObject({ refused: [], memories: (await from.ask('status')).memories });
  expect(await recordsOf(to)).toEqual(records);
  for (const { id } of [{ id: from.old }, ...(await from.ask('memories.list')).items])
    expect(await to.ask('memories.get', { id })).toEqual(await from.ask('memories.get', { id }));
  for (const q of ['sessions postgres', 'npm test', 'file']) {
    const found = await from.ask('search', { q });
    expect(found.results).not.toEqual([]);
    expect(await to.ask('search', { q })).toEqual(found);
  }
  expect(await to.ask('projects.list')).toEqual(await from.ask('projects.list'));
  // Calls that were made under another cap are in the report, and take nothing from today's.
  const usage = await from.ask('usage.report', { days: 1 });
  expect(await to.ask('usage.report', { days: 1 })).toEqual({
    ...usage,
    budget: { ...usage.budget, used: 0, unknown: 0 },
  });
  expect(await to.ask('recall.receipts', { sessionId: 's3' })).toEqual(
    await from.ask('recall.receipts', { sessionId: 's3' }),
  );

  for (const machine of [to, from]) {
    expect(await importInto(machine, path)).toMatchObject({ refused: [], memories: 0, messages: { summarized: 0 } });
    expect(await recordsOf(machine)).toEqual(records);
  }
  await importInto(to, TRANSCRIPTS);
  expect(await recordsOf(to)).toEqual(records);
});

test('two machines that read the same transcripts merge without duplicates', async () => {
  const [one, other] = [await testWorker(), await testWorker()];
  other.turn({ prompt: 'Earlier work that shifts every id', reply: 'Done.' });
  await settled(other);
  for (const machine of [one, other]) await importInto(machine, TRANSCRIPTS);
  const before = await recordsOf(other);
  expect(await importInto(other, await exportOf(one))).toMatchObject({ refused: [], memories: 0 });
  const withoutAliases = (await recordsOf(other)).map((line) => line.replace(/"aliases":\[.*?\]/, '"aliases":[]'));
  expect(withoutAliases).toEqual(before);
});

test('projects match by their git remote, and not by their name or folder', async () => {
  const [laptop, desktop] = [await testWorker(), await testWorker()];
  const work = (machine: TestWorker, sessionId: string, cwd: string) =>
    machine.turn({ sessionId, cwd, prompt: `Work in ${sessionId}`, reply: 'Done.' });
  work(laptop, 'shop-1', repository(laptop, 'shop', 'git@example.com:acme/shop.git'));
  const api = repository(laptop, 'api', 'git@example.com:acme/api.git');
  work(laptop, 'api-1', api);
  work(desktop, 'shop-2', repository(desktop, 'code/store', 'https://example.com/acme/shop'));
  repository(laptop, 'api', 'git@example.com:other/api.git');
  work(desktop, 'api-2', api);
  await Promise.all([settled(laptop), settled(desktop)]);

  await importInto(desktop, await exportOf(laptop));
  const projectOf = async (sessionId: string) => (await desktop.ask('conversations.get', { sessionId }))!.projectId;
  expect(await projectOf('shop-1')).toBe(await projectOf('shop-2'));
  expect(await projectOf('api-1')).not.toBe(await projectOf('api-2'));
  expect((await desktop.ask('projects.list')).map(({ name }) => name)).toEqual(['api', 'api', 'store']);
});

test('a later export brings pins, edits and history, and leaves a later edit made here', async () => {
  const from = await livedIn();
  const { id } = await from.ask('memories.add', { projectId: from.projectId, ...draft('Use npm') });
  const to = await another(from);
  await importInto(to, await exportOf(from));

  await to.ask('memories.edit', { id: from.edited, ...draft('Use four spaces') });
  await from.ask('memories.edit', { id, ...draft('Use pnpm'), files: ['pnpm-lock.yaml'] });
  await from.ask('memories.pin', { id, pinned: true });
  correctMemory(from.core, requireMemory(from.core.db, from.replacement), {
    sessionId: null,
    draft: draft('Keep sessions in cookies'),
  });
  await importInto(to, await exportOf(from));

  expect(await to.ask('memories.get', { id })).toMatchObject({
    title: 'Use pnpm',
    pinned: true,
    files: ['pnpm-lock.yaml'],
  });
  expect(await to.ask('memories.get', { id: from.edited })).toMatchObject({ title: 'Use four spaces' });
  expect(await to.ask('memories.get', { id: from.replacement })).toMatchObject({
    current: false,
    replacement: { title: 'Keep sessions in cookies' },
  });
});

test('pending work is summarized locally, and failed work waits for Retry, so nothing is billed', async () => {
  const from = await testWorker({ observer: { kind: 'openai' } });
  from.turn({ sessionId: 'failed', prompt: 'This one failed' });
  from.core.db.sql("UPDATE jobs SET phase = 'failed', open = 0, failed_reason = 'The reply was prose.'").run();
  from.turn({ prompt: 'Rename the build script', commands: ['npm run build'], reply: 'Renamed it.' });
  const to = await another(from, { observer: { kind: 'claude' } });

  await importInto(to, await exportOf(from));
  expect((await to.ask('status')).messages).toEqual({ pending: 0, failed: 1, summarized: 3, cancelled: 0 });
  expect(await titles(to)).toContain('Rename the build script');
  expect(await to.ask('jobs.failures')).toMatchObject([{ reason: 'The reply was prose.' }]);
  expect((await to.ask('usage.report', { days: 1 })).total.calls).toBe(0);
});

test('what was private, paused or forgotten stays out after the move', async () => {
  const from = await livedIn();
  const to = await another(from);
  await importInto(to, await exportOf(from));

  to.turn({ promptId: 'private-turn', commands: ['echo CANARY'] });
  to.turn({ sessionId: 'regret', prompt: 'CANARY', at: from.clock.now() - 1 });
  to.turn({ sessionId: 'paused', prompt: 'CANARY', at: from.clock.now() - 2 * HOUR + 1 });
  expect(filesHolding(to.sandbox.data, 'CANARY')).toEqual([]);
});

test('a pause of another machine does not cut short or prolong one of this machine', async () => {
  const [from, to] = [await testWorker(), await testWorker()];
  const start = to.clock.now();
  await to.ask('capture.pause', { paused: true });
  to.clock.advance(HOUR);
  await to.ask('capture.pause', { paused: false });
  from.clock.advance(MINUTE);
  await from.ask('capture.pause', { paused: true });
  from.clock.advance(MINUTE);

  await importInto(to, await exportOf(from));
  expect(wasCapturePaused(to.core, start + 30 * MINUTE)).toBe(true);
  expect((await to.ask('status')).capturePaused).toBe(false);
});

test('an old export brings back nothing that was forgotten, and nothing of an excluded project', async () => {
  const from = await livedIn();
  const path = await exportOf(from);
  const wary = await another(from, { excludedProjects: ['demo'] });
  expect(await importInto(wary, path)).toMatchObject({ refused: [], memories: 0 });
  expect(filesHolding(wary.sandbox.data, 'Postgres')).toEqual([]);

  await from.ask('forget', { memoryIds: [from.pinned] });
  await from.ask('forget', { sessionId: 's1' });
  expect(await importInto(from, path)).toMatchObject({ refused: [], memories: 0 });
  for (const text of ['Tuesdays', 'Moved the sessions']) expect(filesHolding(from.sandbox.data, text)).toEqual([]);

  await from.ask('forget', { projectId: from.projectId });
  await importInto(from, path);
  expect(from.core.db.value('SELECT count(*) FROM projects')).toBe(0);
});

test('text is cleaned on the way in', async () => {
  const from = await livedIn();
  const dirty = ` ${SECRET} <private>CANARY</private>`;
  const fields = /"(title|narrative|label|body|command|learned|why)":"[^"\\]*|"(facts|concepts)":\["|<cairn-context>/g;
  const text = readFileSync(await exportOf(from), 'utf8').replace(fields, `$&${dirty}`);
  const to = await another(from);
  expect(await importInto(to, to.sandbox.write('dirty.jsonl', text))).toMatchObject({ refused: [] });
  expect(filesHolding(to.sandbox.data, 'CANARY')).toEqual([]);
  expect(await titles(to)).toContain('Use spaces [redacted] [private]');
});

test('one project can be exported alone', async () => {
  const from = await livedIn();
  await importInto(from, TRANSCRIPTS);
  const to = await another(from);
  expect(await importInto(to, await exportOf(from, from.projectId))).toMatchObject({ refused: [] });
  expect(await to.ask('projects.list')).toEqual(
    (await from.ask('projects.list')).filter(({ id }) => id === from.projectId),
  );
});

test('a BOM, CRLF and blank lines change nothing', async () => {
  const from = await livedIn();
  const records = await recordsOf(from);
  const saved = `\ufeff\n${readFileSync(await exportOf(from), 'utf8')
    .replaceAll('\n', '\r\n\r\n')
    .trimEnd()}`;
  const to = await another(from);
  await importInto(to, to.sandbox.write('saved.txt', saved));
  expect(await recordsOf(to)).toEqual(records);
});

test('a cut-off, newer or damaged export is refused with its line, and an intact one then adds the rest', async () => {
  const from = await livedIn();
  const records = await recordsOf(from);
  const path = await exportOf(from);
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  const memory = lines.findIndex((line) => line.includes('"record":"memory"'));
  const to = await another(from);
  const reasonFor = async (text: string[] | Buffer) =>
    (await importInto(to, to.sandbox.write('bad.jsonl', Array.isArray(text) ? text.join('\n') : text))).refused[0]
      ?.reason;

  expect(await reasonFor(lines.with(0, '{"record":"cairn-export","format":3}'))).toMatch(/^Line 1: A newer Cairn/);
  expect(await reasonFor(lines.filter((line) => !line.includes('"record":"project"')))).toMatch(/refers to a project/);
  expect(await reasonFor(lines.slice(0, memory))).toMatch(`Line ${memory}: The export is cut off`);
  expect(await reasonFor([...lines.slice(0, memory), `{"title":"${SECRET}`])).toMatch(
    `Line ${memory + 1}: It is not a whole line of JSON`,
  );
  expect(await reasonFor(lines.with(memory, lines[memory]!.replace('"at":', '"when":')))).toMatch(
    `Line ${memory + 1}: The record is damaged (at:`,
  );
  expect(await reasonFor([lines[0]!, 'x'.repeat(34_000_000)])).toMatch(/^Line 2: It is longer than/);
  expect(await reasonFor(Buffer.from(`${lines[0]}\n{"title":"café"}\n`, 'latin1'))).toMatch(/not valid UTF-8/);
  expect(filesHolding(to.sandbox.data, 'CANARY')).toEqual([]);
  expect((await to.ask('status')).messages).toEqual((await from.ask('status')).messages);

  expect(await reasonFor(lines.toSpliced(-2, 1))).toMatch(/should have \d+ records, but has/);
  expect(await reasonFor([...lines, ...lines])).toMatch(`Line ${lines.length + 1}: There is more after the end`);
  expect(await recordsOf(to)).toEqual(records);
});

function read(core: Core, path: string, signal = new AbortController().signal, progress = () => {}): Promise<void> {
  return exportImporter.read(path, { core, importId: 1, local: true, signal, progress });
}

test('a restore that is stopped goes on where it was', async () => {
  const from = await testWorker();
  for (let index = 0; index < 60; index++)
    from.turn({
      prompt: `Step ${index}`,
      commands: ['make'],
      output: 'a line\n'.repeat(4000),
      reply: `Did step ${index}.`,
    });
  await settled(from);
  const records = await recordsOf(from);
  const path = await exportOf(from);

  const to = await another(from);
  const stop = new AbortController();
  await read(to.core, path, stop.signal, () => stop.abort());
  const { summarized } = (await to.ask('status')).messages;
  expect(summarized).toBeGreaterThan(0);
  expect(summarized).toBeLessThan(180);
  await importInto(to, path);
  expect(await recordsOf(to)).toEqual(records);
});

test('however an export is damaged, it is restored or refused by line, and the store stays sound', async () => {
  const from = await livedIn();
  const lines = readFileSync(await exportOf(from), 'utf8')
    .trimEnd()
    .split('\n');
  const { core, sandbox } = await testCore();
  const { db } = core;
  db.connection.pragma('synchronous = OFF');

  const value = fc.oneof(
    fc.constantFrom(null, '', 0, 1, 2, -1, 2 ** 53 - 1, true, [], [1], {}, 'summary', 'failed', 'tool_use', 's1', '\0'),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const replaceValue = (line: string, nth: number, by: unknown): string => {
    const values = [...line.matchAll(/(?<=":)(?:"(?:[^"\\]|\\.)*"|[\w.-]+|\[[\d,]*\])/g)];
    const found = values[nth % values.length];
    return found ? line.slice(0, found.index) + JSON.stringify(by) + line.slice(found.index + found[0].length) : line;
  };
  const damage = fc.record({
    line: fc.nat(lines.length - 2),
    how: fc.constantFrom('replace', 'replace', 'replace', 'repeat', 'drop', 'cut', 'swap'),
    nth: fc.nat(200),
    by: value,
  });

  const property = fc.asyncProperty(
    fc.array(damage, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    async (all, empty) => {
      const damaged = [...lines];
      for (const { line, how, nth, by } of all) {
        const [text = '', next = ''] = damaged.slice(line, line + 2);
        const changed = replaceValue(text, nth, by);
        const ways = {
          replace: [changed, next],
          repeat: [text, changed, next],
          drop: [next],
          cut: [text.slice(0, nth), next],
          swap: [next, text],
        };
        damaged.splice(line, 2, ...ways[how]);
      }
      if (empty)
        db.connection.exec(
          'DELETE FROM projects; DELETE FROM model_usage; DELETE FROM model_calls; DELETE FROM forgotten_keys; DELETE FROM forgotten_conversations; DELETE FROM sqlite_sequence',
        );
      const path = sandbox.write('fuzzed.jsonl', damaged.join('\n'));
      await read(core, path).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        expect(error.message).toMatch(/^Line \d+: /);
      });
      rmSync(path);
      expect(db.connection.pragma('foreign_key_check')).toEqual([]);
      expect(db.value('SELECT total(pending + failed + summarized + cancelled) FROM projects')).toBe(
        db.value("SELECT count(*) FROM pending_messages WHERE job_id IS NOT NULL AND kind <> 'tool_result'"),
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
