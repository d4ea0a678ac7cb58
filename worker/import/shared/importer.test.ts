import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWorker, type TestWorker } from '../../../e2e/support/test-worker.ts';
import type { MemoryDraft } from '../../contract/memory.ts';
import { isRule } from '../../contract/standing.ts';
import { requireMemory } from '../../memory/read.ts';
import { labelsOf } from '../../recall/describe.ts';

const GOTCHA: MemoryDraft = {
  type: 'gotcha',
  title: 'Run `migrate` <before> *tests*',
  narrative: 'First:\n  ## not a heading &nbsp; \\\n\n### Files\n- ![a](//b) <!-- id: x -->\n**bugfix**',
  facts: ['1. It takes_a [while]'],
  concepts: ['database'],
  files: ['db/a, b.sql'],
};

const importing = async ({ ask }: TestWorker, path: string) =>
  ask('imports.wait', await ask('imports.start', { paths: [path] }));

async function team() {
  const [author, reader] = [await testWorker(), await testWorker()];
  author.turn({ prompt: 'Fix the PROMPT thing', commands: ['make'], output: 'OUTPUT', reply: 'Fixed the build.' });
  await expect.poll(async () => (await author.ask('status')).memories).toBe(1);
  const projectId = (await author.ask('projects.list'))[0]!.id;
  const add = async (draft: Partial<MemoryDraft>) =>
    (await author.ask('memories.add', { projectId, ...GOTCHA, ...draft })).id;
  const path = join(author.sandbox.project, 'team.md');
  const share = async (memoryIds?: number[]) => {
    const result = await author.ask('export', { path, format: 'shared', projectId, memoryIds, by: 'The author' });
    return { ...result, text: readFileSync(path, 'utf8') };
  };
  const read = (text: string, name = 'demo/team.md') => importing(reader, reader.sandbox.write(name, text));
  const current = () =>
    reader.core.db
      .values<number>('SELECT id FROM memories WHERE current')
      .map((id) => requireMemory(reader.core.db, id));
  return { author, reader, add, path, share, read, current };
}

test("chosen memories reach a teammate whole and as the author's, with no prompt, output or rule", async () => {
  const { author, reader, add, path, share, read, current } = await team();
  const gotcha = await add({ files: [...GOTCHA.files, '/home/dev/OUTSIDE.txt'] });
  const rule = await add({ type: 'preference', title: 'RULE' });
  await add({ title: 'UNCHOSEN' });
  const { text, leftOut } = await share([1, gotcha, rule]);
  expect(leftOut).toEqual([{ id: rule, reason: 'a personal rule or preference' }]);
  expect(text).not.toMatch(/PROMPT|OUTPUT|RULE|UNCHOSEN|OUTSIDE/);
  expect((await share([rule, gotcha, 1])).text).toBe(text);

  expect(await read(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toMatchObject({ refused: [], memories: 2 });
  const theirs = { author: 'teammate', sharedBy: 'The author', project: 'demo' };
  expect(current()).toMatchObject([
    { type: 'change', title: 'Fixed the build.', ...theirs },
    { ...GOTCHA, ...theirs },
  ]);
  expect(labelsOf(reader.core, current()[1]!, {})).toContain('shared by The author');
  expect(await read(text)).toMatchObject({ refused: [], memories: 0 });
  expect(await importing(author, path)).toMatchObject({ refused: [], memories: 0 });

  await read(text.replace('**gotcha**', '**preference**'));
  expect(current().map((memory) => [memory.type, isRule(memory)])).toContainEqual(['preference', false]);
});

test('a later import follows edits, removals and reverts, wherever the file is saved', async () => {
  const { author, reader, add, share, read, current } = await team();
  const titles = () => current().map(({ title }) => title);
  const [npm, tabs] = [await add({ title: 'npm' }), await add({ title: 'tabs' })];
  const first = (await share()).text;
  await read(first);
  await reader.ask('memories.pin', { id: current()[0]!.id, pinned: true });

  await author.ask('memories.edit', { id: npm, ...GOTCHA, title: 'pnpm' });
  await author.ask('memories.delete', { id: tabs, deleted: true });
  await read((await share()).text, 'Downloads/team (1).md');
  expect(current()).toMatchObject([{ title: 'pnpm', pinned: true }]);

  await read(first);
  expect(titles()).toEqual(['npm', 'tabs']);
  await reader.ask('memories.edit', { id: current()[1]!.id, ...GOTCHA, title: 'my tabs' });
  expect((await read(first.replace('**gotcha**', '**idea**'))).refused[0]?.reason).toMatch(/^The memory at line 7/);
  expect(titles()).toEqual(['npm', 'my tabs']);

  await reader.ask('memories.pin', { id: current()[0]!.id, pinned: false });
  rmSync(join(reader.sandbox.project, 'team.md'));
  await importing(reader, reader.sandbox.project);
  expect(current()).toMatchObject([{ title: 'my tabs', withdrawn: true }]);
});

test('what the reader deleted or forgot stays out', async () => {
  const { reader, add, share, read, current } = await team();
  for (const title of ['npm', 'tabs']) await add({ title });
  const { text } = await share();
  await read(text);
  const [deleted, forgotten] = current();
  await reader.ask('memories.delete', { id: deleted!.id, deleted: true });
  await reader.ask('forget', { memoryIds: [forgotten!.id] });
  await read(text);
  expect(current()).toEqual([]);
});
