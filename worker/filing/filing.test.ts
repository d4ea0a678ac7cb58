import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeCall, takePrompt, takeReply } from '../../e2e/support/from-claude.ts';
import { observerReply } from '../../e2e/support/mock-model.ts';
import { repository } from '../../e2e/support/repository.ts';
import { testWorker, type TestWorker } from '../../e2e/support/test-worker.ts';
import type { Db } from '../db/db.ts';
import { ensureProject, locate } from '../projects/projects.ts';

type Step = [tool: string, input: Record<string, string>];
const edit = (file_path: string): Step => ['Edit', { file_path, old_string: 'a', new_string: 'b' }];
const read = (file_path: string): Step => ['Read', { file_path }];

async function setUp() {
  const worker = await testWorker();
  const { core, sandbox, clock, ask } = worker;
  const code = join(sandbox.home, 'code');
  for (const name of ['repo-a', 'repo-b', 'docs', '.tool']) repository(sandbox, `code/${name}`);
  const work = async (text: string, steps: Step[], { sessionId = 's', cwd = code } = {}): Promise<void> => {
    clock.advance(1000);
    const origin = { sessionId, cwd, promptId: randomUUID() };
    takePrompt(core, { ...origin, text });
    for (const [tool, input] of steps)
      takeCall(core, {
        ...origin,
        toolUseId: randomUUID(),
        use: { tool, input },
        result: { response: 'ok', isError: false },
      });
    takeReply(core, { ...origin, text: `That is done now: ${text}` });
    await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  };
  return { ...worker, code, work };
}

/** The projects in which a search finds this word. */
async function foundIn({ ask }: TestWorker, q: string): Promise<string[]> {
  return [...new Set((await ask('search', { q })).results.map(({ project }) => project))];
}

function expectTrueCounts(db: Db): void {
  const wrong = db.values(
    `SELECT name FROM projects WHERE memories <> (SELECT total(current) FROM memories WHERE project_id = projects.id)
     OR summarized <> (SELECT total(messages) FROM jobs WHERE project_id = projects.id AND status = 'summarized')
     OR calls <> (SELECT total(calls) FROM jobs WHERE project_id = projects.id) OR pending <> 0`,
  );
  expect(wrong).toEqual([]);
}

test.each<[string, Step[], string]>([
  ['an edit', [read('repo-b/a.ts'), edit('notes.txt'), edit('repo-a/src/cart.ts'), edit('repo-b/a.ts')], 'repo-a'],
  ['a read', [read('repo-a/src/cart.ts')], 'repo-a'],
  ['a command', [['Bash', { command: 'ls && cd "repo-a" && npm test' }]], 'repo-a'],
  ['an edit outside them', [read('repo-a/src/cart.ts'), edit('notes.txt')], 'code'],
  ['nothing in a hidden repository', [edit('.tool/plan.md')], 'code'],
])('started in ~/code, a conversation is filed by %s', async (_sign, steps, project) => {
  const worker = await setUp();
  await worker.work('Never round the walrus totals.', []);
  await worker.work('Fix the cart', steps);
  expect(await worker.ask('conversations.list', {})).toMatchObject({ items: [{ project }] });
  expect(await worker.ask('projects.list')).toMatchObject([{ name: project }]);
  expect(await foundIn(worker, 'walrus')).toEqual([project]);
  expectTrueCounts(worker.core.db);
});

test('each turn stays with the repository that it worked in, also through an export', async () => {
  const worker = await setUp();
  const { work, ask, code, core, sandbox } = worker;
  await work('Fix the walrus', [edit('repo-a/src/walrus.ts')]);
  await work('Then update the docs on the otter', []);
  await work('Fix the heron', [edit(join(code, 'repo-b/src/heron.ts'))]);
  await work('Back to repo-a, for the lynx', []);
  const filed = (other: TestWorker): Promise<string[][]> =>
    Promise.all(['walrus', 'otter', 'heron', 'lynx'].map((word) => foundIn(other, word)));
  const expected = [['repo-a'], ['repo-a'], ['repo-b'], ['repo-a']];
  expect(await filed(worker)).toEqual(expected);
  expect(core.db.values('SELECT DISTINCT path FROM memory_files ORDER BY path')).toEqual([
    'src/heron.ts',
    'src/walrus.ts',
  ]);
  expectTrueCounts(core.db);

  const restored = async (projectId?: number): Promise<TestWorker> => {
    const path = join(sandbox.home, 'export.jsonl');
    await ask('export', { path, format: 'jsonl', projectId });
    const other = await testWorker();
    const { id } = await other.ask('imports.start', { paths: [path] });
    expect(await other.ask('imports.wait', { id })).toMatchObject({ refused: [] });
    return other;
  };
  expect(await filed(await restored())).toEqual(expected);
  const projectId = await ask('projects.find', { project: 'repo-b' });
  expect(await filed(await restored(projectId))).toEqual([[], [], ['repo-b'], []]);
  await ask('forget', { projectId });
  expect(await filed(worker)).toEqual([['repo-a'], ['repo-a'], [], ['repo-a']]);
});

test('a conversation that started in a repository stays there', async () => {
  const worker = await setUp();
  await worker.work('Fix the walrus', [edit('../repo-b/a.ts')], { cwd: join(worker.code, 'repo-a') });
  expect(await foundIn(worker, 'walrus')).toEqual(['repo-a']);
});

test('a merge leaves nothing behind, and later work in either folder joins it, under the name that the user gave', async () => {
  const worker = await setUp();
  const { work, ask, code, core } = worker;
  const workIn = (name: string, text: string): Promise<void> =>
    work(text, [edit('src/a.ts')], { sessionId: randomUUID(), cwd: join(code, name) });
  await workIn('repo-a', 'Fix the walrus');
  await workIn('repo-b', 'Fix the heron');
  await expect(ask('projects.rename', { id: 1, name: 'REPO-B' })).rejects.toThrow('merge the two');
  await expect(ask('projects.rename', { id: 1, name: ' ' })).rejects.toThrow('not empty');
  await ask('projects.rename', { id: 1, name: ' Shop ' });
  await ask('projects.merge', { from: 2, into: 1 });
  await workIn('repo-b', 'Fix the otter');
  await workIn('repo-a', 'Fix the lynx');

  expect(await ask('projects.list')).toMatchObject([{ name: 'Shop', otherFolders: [join(code, 'repo-b')] }]);
  for (const word of ['walrus', 'heron', 'otter']) expect(await foundIn(worker, word)).toEqual(['Shop']);
  const tables = core.db.values<string>(
    "SELECT one.name FROM sqlite_schema one, pragma_table_info(one.name) its WHERE its.name = 'project_id'",
  );
  expect(tables.filter((table) => core.db.value(`SELECT 1 FROM ${table} WHERE project_id = 2`))).toEqual([]);
  expectTrueCounts(core.db);
});

test('neither a merge nor a new name lets an excluded project in again', async () => {
  const { work, ask, code, core } = await setUp();
  for (const name of ['repo-a', 'repo-b']) await work('Go', [], { sessionId: name, cwd: join(code, name) });
  core.updateSettings({ excludedProjects: ['repo-a', 'secret'] });
  await expect(ask('projects.rename', { id: 1, name: 'other' })).rejects.toThrow('repo-a is excluded');
  await expect(ask('projects.rename', { id: 2, name: 'secret' })).rejects.toThrow('excluded');
  await expect(ask('projects.merge', { from: 1, into: 2 })).rejects.toThrow('repo-a is excluded');
});

test('what a model is working on during a merge is stored in the project that is left', async () => {
  const { ask, sandbox, turn, clock, core } = await testWorker({ observer: { kind: 'claude' } });
  const merged = Promise.withResolvers<void>();
  sandbox.model.respond = (request) => merged.promise.then(() => observerReply(request));
  turn({ prompt: 'Fix the walrus', commands: ['make'], reply: 'It is fixed.' });
  const into = ensureProject(core.db, locate(join(sandbox.home, 'other')));
  await expect.poll(() => sandbox.model.requests.length, { timeout: 20_000 }).toBeGreaterThan(0);
  await ask('projects.merge', { from: 1, into });
  merged.resolve();
  await expect
    .poll(() => (clock.advance(1000), ask('projects.list')), { timeout: 20_000 })
    .toMatchObject([{ id: into, memories: 2, messages: { pending: 0, failed: 0 } }]);
  expect(core.db.values('SELECT DISTINCT project_id FROM model_calls')).toEqual([into]);
});
