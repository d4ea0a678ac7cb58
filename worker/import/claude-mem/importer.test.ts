import Database from 'better-sqlite3';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { CORPUS, FIXTURES } from '../../../e2e/support/sandbox.ts';
import { testWorker, type TestWorker } from '../../../e2e/support/test-worker.ts';
import { findSources } from '../sources.ts';

const AT = Date.UTC(2026, 2, 14, 9);

const TABLES = `
  CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id, memory_session_id, project);
  CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, session_db_id, content_session_id, prompt_number, prompt_text, created_at_epoch);
  CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, type, title, subtitle, narrative, facts, concepts,
    files_read, files_modified, prompt_number, created_at_epoch, merged_into_project);
  CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, memory_session_id, project, request, completed, next_steps, created_at_epoch);
  INSERT INTO sdk_sessions VALUES (1, 'one', 'm1', 'demo');`;

/** claude-mem's database where it keeps it, open and in WAL mode as while it runs. */
function claudeMem({ sandbox }: TestWorker, tables = TABLES) {
  const path = sandbox.write('.claude-mem/claude-mem.db', '');
  const connection = new Database(path);
  sandbox.defer(() => connection.close());
  connection.pragma('journal_mode = WAL');
  connection.exec(tables);
  const insert = (table: string, row: Record<string, unknown>) =>
    connection
      .prepare(`INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.keys(row).fill('?').join()})`)
      .run(Object.values(row).map((value) => (Array.isArray(value) ? JSON.stringify(value) : value)));
  const written = { memory_session_id: 'm1', project: 'demo', created_at_epoch: AT + 500 };
  return {
    path,
    connection,
    insert,
    observe: (row: Record<string, unknown>) =>
      insert('observations', { ...written, type: 'bugfix', title: 'A fix', ...row }),
    summarize: (row: Record<string, unknown>) => insert('session_summaries', { ...written, ...row }),
    prompt: (prompt_number: number, prompt_text: string) =>
      insert('user_prompts', {
        session_db_id: 1,
        content_session_id: 'one',
        prompt_number,
        prompt_text,
        created_at_epoch: AT + (prompt_number - 1) * 1000,
      }),
  };
}

const importInto = async ({ ask }: TestWorker, ...paths: string[]) =>
  ask('imports.wait', await ask('imports.start', { paths }));

async function memoriesOf({ ask }: TestWorker) {
  const { items } = await ask('memories.list');
  return Promise.all(items.toSorted((a, b) => a.id - b.id).map(async ({ id }) => (await ask('memories.get', { id }))!));
}

const bytesIn = (folder: string) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'hex')]);

test('a database in use comes over with dates, project, files and evidence; nothing of it changes; a repeat adds nothing', async () => {
  const machine = await testWorker();
  const { ask, sandbox } = machine;
  const theirs = claudeMem(machine);
  theirs.prompt(1, 'Logins fail after an hour');
  theirs.observe({
    title: 'Expiry is in milliseconds',
    subtitle: 'Logins survive',
    narrative: 'The units differed.',
    facts: ['Uses Date.now()'],
    concepts: ['Gotcha'],
    files_read: [join(sandbox.project, 'src/demo/token.ts'), 'src/demo/token.ts'],
    prompt_number: 1,
  });
  theirs.summarize({ request: 'Fix logins', completed: 'Fixed', next_steps: 'Check mobile' });
  const before = bytesIn(dirname(theirs.path));

  expect(await importInto(machine)).toMatchObject({
    refused: [],
    memories: 2,
    messages: { pending: 0, summarized: 1 },
  });
  expect(await memoriesOf(machine)).toMatchObject([
    {
      type: 'bugfix',
      author: 'claude-mem',
      at: AT + 500,
      sessionId: 'one',
      narrative: 'The units differed.',
      facts: ['Uses Date.now()', 'Logins survive'],
      concepts: ['gotcha'],
      files: ['src/demo/token.ts'],
      evidence: [{ text: 'Logins fail after an hour', at: AT }],
    },
    { kind: 'summary', title: 'Fix logins', sections: { nextSteps: 'Check mobile' } },
  ]);
  expect(await ask('projects.list')).toMatchObject([{ name: 'demo', path: sandbox.project }]);
  expect(bytesIn(dirname(theirs.path))).toEqual(before);

  theirs.observe({ title: 'Added since' });
  expect(await importInto(machine)).toMatchObject({ memories: 1, messages: { summarized: 0 } });
  theirs.connection.close();
  expect(await importInto(machine)).toMatchObject({ memories: 0, messages: { summarized: 0 } });
  expect(readdirSync(dirname(theirs.path))).toEqual(['claude-mem.db']);
});

test('the types that Cairn lacks are mapped, and stay findable', async () => {
  const machine = await testWorker();
  const theirs = claudeMem(machine);
  for (const type of ['security_alert', 'security_note', 'sensitive', 'case_law']) theirs.observe({ type });
  await importInto(machine);
  expect((await memoriesOf(machine)).map(({ type, concepts }) => [type, ...concepts])).toEqual([
    ['gotcha', 'security-alert'],
    ['discovery', 'security-note'],
    ['gotcha', 'sensitive'],
    ['change', 'case-law'],
  ]);
});

test('an old database, with former column names and tables missing, comes over too', async () => {
  const machine = await testWorker();
  claudeMem(
    machine,
    `CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, claude_session_id, sdk_session_id, project);
     CREATE TABLE observations (id INTEGER PRIMARY KEY, sdk_session_id, project, text, type, facts, created_at_epoch);
     INSERT INTO sdk_sessions VALUES (1, 'one', 'm1', 'demo');
     INSERT INTO observations VALUES (1, 'm1', 'demo', 'Only text', 'decision', 'plain words', ${AT}),
       (2, 'gone', 'demo', 'Its session is gone', 'feature', NULL, ${AT}), (3, 'm1', 'demo', 'No date', 'change', NULL, NULL);`,
  );
  const { refused } = await importInto(machine);
  expect(refused).toMatchObject([
    { reason: expect.stringContaining('1 of its rows cannot be read, such as observations 3') },
  ]);
  expect(await memoriesOf(machine)).toMatchObject([
    { title: 'Only text', type: 'decision', sessionId: 'one', facts: ['plain words'] },
    { title: 'Its session is gone', project: 'demo' },
  ]);
});

test('a project from another machine is known by name until work in a folder of that name adopts it', async () => {
  const machine = await testWorker();
  claudeMem(machine).observe({ files_modified: ['C:\\Users\\dev\\demo\\src\\app.ts'] });
  await importInto(machine);
  expect(await machine.ask('projects.list')).toMatchObject([{ name: 'demo', path: null }]);
  expect(await memoriesOf(machine)).toMatchObject([{ files: ['src/app.ts'] }]);
  machine.turn({ prompt: 'Hello' });
  expect(await machine.ask('projects.list')).toMatchObject([{ path: machine.sandbox.project, memories: 1 }]);
});

test('two repositories with one name stay two', async () => {
  const machine = await testWorker();
  const theirs = claudeMem(machine);
  theirs.insert('sdk_sessions', { id: 2, content_session_id: 'two', memory_session_id: 'm2', project: 'demo' });
  theirs.observe({ files_read: [machine.sandbox.write('demo/a.ts', '')] });
  theirs.observe({ memory_session_id: 'm2', files_read: [machine.sandbox.write('work/demo/a.ts', '')] });
  await importInto(machine);
  expect(await machine.ask('projects.list')).toMatchObject([{ memories: 1 }, { memories: 1 }]);
});

test.each([
  ['before', 'p'],
  ['after', 'p'],
  ['before', undefined],
  ['after', undefined],
])('prompts do not double with a transcript that is read %s (prompt ids: %s)', async (order, prefix) => {
  const machine = await testWorker();
  const theirs = claudeMem(machine);
  const prompts = ['Fix the login', 'yes', 'yes'];
  prompts.forEach((text, index) => theirs.prompt(index + 1, text));
  const readTranscript = () =>
    prompts.forEach((prompt, index) =>
      machine.turn({
        sessionId: 'one',
        prompt,
        promptId: prefix && prefix + index,
        at: AT + index * 1000 - 20,
        line: { id: `line-${index}` },
      }),
    );

  if (order === 'before') readTranscript();
  await importInto(machine);
  readTranscript();
  await importInto(machine);
  const turns = (await machine.ask('conversations.turns', { sessionId: 'one' })).items;
  expect(turns.map((turn) => turn.prompts.map(({ text }) => text))).toEqual(prompts.map((text) => [text]));
});

test('secrets, private text, excluded projects and what was forgotten stay out', async () => {
  const machine = await testWorker({ excludedProjects: ['clients'] });
  const { ask, sandbox } = machine;
  const theirs = claudeMem(machine);
  theirs.prompt(1, 'Use sk-ant-api03-CANARY0123456789 <private>CANARY</private> please');
  theirs.prompt(2, '<private>CANARY</private>');
  theirs.observe({
    title: 'Regrettable',
    narrative: 'API_KEY=CANARY123',
    facts: ['<PRIVATE>CANARY'],
    prompt_number: 1,
  });
  theirs.observe({ title: 'CANARY of the private turn', created_at_epoch: AT + 1500 });
  theirs.observe({ memory_session_id: 'm9', project: 'clients', title: 'CANARY' });
  theirs.observe({ project: 'clients', title: 'CANARY in a conversation of another project' });
  expect(await importInto(machine)).toMatchObject({ refused: [], memories: 1 });
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);

  await ask('forget', { memoryIds: [1] });
  await importInto(machine);
  for (const text of ['Regrettable', 'please']) expect(filesHolding(sandbox.data, text)).toEqual([]);
  expect(machine.core.db.value('SELECT count(*) FROM turns')).toBe(2);

  await ask('forget', { projectId: (await ask('conversations.get', { sessionId: 'one' }))!.projectId });
  await importInto(machine);
  expect(machine.core.db.value('SELECT count(*) FROM projects')).toBe(0);
});

test('another database, or a damaged one, is refused with the reason', async () => {
  const machine = await testWorker();
  const { path, connection } = claudeMem(machine, 'CREATE TABLE recipes (name)');
  connection.close();
  const damaged = machine.sandbox.write('damaged/claude-mem.db', readFileSync(path).fill(7, 100));
  expect(await findSources(machine.core, [path])).toMatchObject({
    sources: [],
    refused: [{ reason: 'It is not a transcript, a note, a Cairn export or a claude-mem database.' }],
  });
  expect((await importInto(machine, damaged)).refused[0]?.reason).toMatch('The database is damaged');
  expect(readdirSync(machine.sandbox.data).filter((name) => name.startsWith('importing'))).toEqual([]);
});

test.for([
  { path: join(FIXTURES, 'claude-mem.db'), conversations: 2, web: 1, api: 2 },
  // claude-mem itself wrote this one.
  ...(CORPUS ? [{ path: join(CORPUS, 'claude-mem-sample.db'), conversations: 5, web: 5, api: 10 }] : []),
])('a database with $conversations conversations comes over whole', async ({ path, conversations, web, api }) => {
  const machine = await testWorker();
  const imported = await importInto(machine, path);
  expect(imported).toMatchObject({ refused: [], memories: web + api, messages: { summarized: conversations } });
  expect(machine.core.db.value('SELECT count(*) FROM conversations')).toBe(conversations);
  expect(await machine.ask('projects.list')).toMatchObject([
    { name: 'café-web', memories: web },
    { name: 'shop-api', memories: api },
  ]);
  expect((await machine.ask('search', { q: '连接池', kinds: ['observation'] })).results[0]?.title).toContain('连接池');
});
