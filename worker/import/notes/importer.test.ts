import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { never } from '../../../e2e/support/mock-model.ts';
import { testWorker } from '../../../e2e/support/test-worker.ts';
import type { SettingsPatch } from '../../contract/settings.ts';
import { retireMemory } from '../../memory/standing.ts';
import { notesWork } from './importer.ts';

const TESTS = '## Tests\n\nThe suite needs a running Postgres.\n\n';
const DEPLOYS = '## Deploys\n\nReleases go out on Tuesdays.\n\n';
const FRIDAYS = DEPLOYS.replace('Tuesdays', 'Fridays');

async function setUp(settings?: SettingsPatch) {
  const worker = await testWorker(settings);
  const { ask, core, sandbox } = worker;
  const importing = async (...paths: string[]) =>
    ask('imports.wait', { id: (await ask('imports.start', { paths })).id });
  return {
    ...worker,
    importing,
    save: (text: string, name = 'demo/CLAUDE.md') => importing(sandbox.write(name, text)),
    current: () => core.db.values<string>("SELECT narrative FROM memories WHERE current AND kind = 'note' ORDER BY 1"),
    idOf: (word: string) => core.db.value<number>('SELECT id FROM memories WHERE instr(narrative, ?)', word)!,
  };
}

test('importing again processes only what changed, and retires what went', async () => {
  const { save, current, core, sandbox } = await setUp();
  expect((await save(TESTS + DEPLOYS)).messages.summarized).toBe(2);
  expect((await save(`\ufeff${(DEPLOYS + TESTS).replaceAll('\n', '\r\n')}`)).messages.summarized).toBe(0);
  expect(await notesWork(core, sandbox.write('demo/CLAUDE.md', TESTS + FRIDAYS))).toEqual({ jobs: 1, inputTokens: 12 });
  expect((await save(TESTS + FRIDAYS)).messages.summarized).toBe(1);
  expect(current()).toEqual(['Releases go out on Fridays.', 'The suite needs a running Postgres.']);
  expect(core.db.values('SELECT narrative FROM memories WHERE NOT current')).toEqual(['Releases go out on Tuesdays.']);
  expect(core.db.value('SELECT count(*) FROM turns')).toBe(2);
});

test('a chunk that comes back is current again', async () => {
  const { save, current } = await setUp();
  await save(DEPLOYS);
  await save('');
  expect(current()).toEqual([]);
  await save(DEPLOYS);
  expect(current()).toEqual(['Releases go out on Tuesdays.']);
});

test('a pinned or edited memory outlives its chunk, and says that its file no longer has it', async () => {
  const { save, current, ask, idOf } = await setUp();
  await save(TESTS + DEPLOYS);
  await ask('memories.pin', { id: idOf('Postgres'), pinned: true });
  await ask('memories.edit', { id: idOf('Tuesdays'), type: 'decision', title: 'Deploys', narrative: 'Any day.' });
  await save('');
  expect(current()).toEqual(['Any day.', 'The suite needs a running Postgres.']);
  for (const id of [idOf('Postgres'), idOf('Any day')])
    expect(await ask('memories.get', { id })).toMatchObject({ withdrawn: true });
  await save(TESTS);
  expect(await ask('memories.get', { id: idOf('Postgres') })).toMatchObject({ withdrawn: false, pinned: true });
});

test('the pin of a note follows its new text', async () => {
  const { save, current, ask, idOf } = await setUp();
  await save(DEPLOYS);
  await ask('memories.pin', { id: idOf('Tuesdays'), pinned: true });
  await save(TESTS + FRIDAYS);
  expect(current()).toEqual(['Releases go out on Fridays.', 'The suite needs a running Postgres.']);
  expect((await ask('memories.list')).items.filter(({ pinned }) => pinned)).toMatchObject([{ id: idOf('Fridays') }]);
});

test('what a note had superseded holds again once that note is gone, if its own file still says it', async () => {
  const { save, current, core, idOf } = await setUp();
  const days = ['Tuesdays', 'Mondays', 'Fridays'];
  for (const day of days) await save(DEPLOYS.replace('Tuesdays', day), `demo/${day}.md`);
  retireMemory(core, idOf('Tuesdays'), idOf('Mondays'));
  retireMemory(core, idOf('Mondays'), idOf('Fridays'));
  await save('', 'demo/Mondays.md');
  expect(current()).toEqual(['Releases go out on Fridays.']);
  await save('', 'demo/Fridays.md');
  expect(current()).toEqual(['Releases go out on Tuesdays.']);
});

test("a folder's last note is retired when it is removed", async () => {
  const { importing, current, sandbox } = await setUp();
  const path = sandbox.write('demo/docs/tests.md', TESTS);
  await importing(sandbox.project);
  rmSync(path);
  expect((await importing(sandbox.project)).refused).toEqual([]);
  expect(current()).toEqual([]);
});

test('a memory stays until its last source is gone', async () => {
  const { save, current } = await setUp();
  await save(DEPLOYS);
  await save(DEPLOYS, 'demo/AGENTS.md');
  await save('');
  expect(current()).toHaveLength(1);
  await save('', 'demo/AGENTS.md');
  expect(current()).toEqual([]);
});

test('sections that differ in one word are both kept', async () => {
  const { save, current } = await setUp();
  const section = (stage: string) =>
    `## Deploy to ${stage}\n\nTag the commit, wait for the checks, then run the ${stage} job.\n\n`;
  await save(section('staging') + section('production'));
  expect(current()).toHaveLength(2);
});

test('a note that was deleted from an imported folder is retired', async () => {
  const { importing, current, sandbox } = await setUp();
  sandbox.write('demo/docs/tests.md', TESTS);
  const deploys = sandbox.write('demo/docs/deploys.md', DEPLOYS);
  await importing(sandbox.project);
  rmSync(deploys);
  await importing(sandbox.project);
  expect(current()).toEqual(['The suite needs a running Postgres.']);
});

test('removing a chunk ends the model call for it', async () => {
  const { ask, sandbox, core } = await setUp({ observer: { kind: 'claude', auth: 'api-key' } });
  sandbox.model.respond = never;
  await ask('imports.start', { paths: [sandbox.write('demo/CLAUDE.md', DEPLOYS)] });
  await expect.poll(() => sandbox.model.requests.filter(({ open }) => open), { timeout: 20_000 }).toHaveLength(1);
  await ask('imports.start', { paths: [sandbox.write('demo/CLAUDE.md', '')] });
  await expect.poll(() => sandbox.model.requests.filter(({ open }) => open), { timeout: 20_000 }).toHaveLength(0);
  expect(core.db.value('SELECT count(*) FROM jobs')).toBe(0);
});

test('a link to a file is the same source', async () => {
  const { save, importing, sandbox, core } = await setUp();
  await save(TESTS);
  symlinkSync(join(sandbox.project, 'CLAUDE.md'), join(sandbox.home, 'link.md'));
  await importing(join(sandbox.home, 'link.md'));
  expect(core.db.values('SELECT title FROM conversations')).toEqual([join(sandbox.project, 'CLAUDE.md')]);
});

test('a private span or a key that runs across headings is stored nowhere', async () => {
  const { save, current, sandbox } = await setUp();
  const key = '-----BEGIN PRIVATE KEY-----\n\n## Key\n\nCANARY\n-----END PRIVATE KEY-----';
  await save(`${TESTS}<private>\n\n## Salaries\n\nCANARY\n\n</private>\n\n${DEPLOYS}${key}`);
  expect(current()).toHaveLength(2);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
});

test('binary, oversized and excluded files are refused by name, and the rest go on', async () => {
  const { importing, current, sandbox } = await setUp({ excludedProjects: ['secret'] });
  const binary = sandbox.write('demo/a.md', Uint8Array.of(137, 80, 78, 71, 0, 1));
  const large = sandbox.write('demo/b.txt', 'words '.repeat(400_000));
  const excluded = sandbox.write('secret/CLAUDE.md', DEPLOYS);
  sandbox.write('demo/c.MD', TESTS);
  expect((await importing(sandbox.project, excluded)).refused).toEqual([
    { path: binary, reason: expect.stringContaining('binary') },
    { path: large, reason: expect.stringContaining('2 MB') },
    { path: excluded, reason: expect.stringContaining('excluded') },
  ]);
  expect(current()).toEqual(['The suite needs a running Postgres.']);
});

test("Claude's memory files go to the project that they are about", async () => {
  const { save, sandbox, core } = await setUp();
  const project = join(sandbox.home, 'my.work/shop-api');
  mkdirSync(project, { recursive: true });
  mkdirSync(join(sandbox.home, 'my.work/shop'));
  await save(
    '---\nname: db\ndescription: Tests use a real database\ntype: feedback\n---\nNo mocks.\n\n**Why:** one hid a bug.',
    `.claude/projects/${project.replace(/[^a-zA-Z0-9]/g, '-')}/memory/db.md`,
  );
  expect(core.db.sql('SELECT path, type, title FROM memories JOIN projects ON projects.id = project_id').all()).toEqual(
    [{ path: project, type: 'preference', title: 'Tests use a real database' }],
  );
});

test('without git, a note in a subfolder joins the project that work was done in', async () => {
  const { save, turn, ask } = await setUp();
  turn({ prompt: 'Set up the shop' });
  await save(TESTS, 'demo/docs/adr/tests.md');
  expect((await ask('projects.list')).map(({ name }) => name)).toEqual(['demo']);
});

test('a decision record is named by its decision, and wording alone replaces none', async () => {
  const { save, core } = await setUp();
  const record = (title: string) => `# ${title}\n\n## Context\n\nOrders need storing.\n\n## Decision\n\n${title}.\n`;
  await save(record('1. Use MongoDB'), 'demo/1.md');
  await save(record('2. Replace MongoDB with Postgres'), 'demo/2.md');
  expect(core.db.sql('SELECT type, title, current FROM memories').all()).toEqual([
    { type: 'decision', title: 'Use MongoDB', current: 1 },
    { type: 'decision', title: 'Replace MongoDB with Postgres', current: 1 },
  ]);
});

test('a folder of notes is one project, and its files go by their names in it', async () => {
  const { importing, ask, sandbox } = await setUp();
  sandbox.write('notes/adr/001.md', TESTS);
  sandbox.write('notes/zoo.md', DEPLOYS);
  await importing(join(sandbox.home, 'notes'));
  expect(await ask('projects.list')).toMatchObject([{ name: 'notes', memories: 2 }]);
  const { items } = await ask('conversations.list', {});
  expect(items.map(({ title }) => title).toSorted()).toEqual([join('adr', '001.md'), 'zoo.md']);
});
