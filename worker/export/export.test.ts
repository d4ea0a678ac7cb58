import fc from 'fast-check';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { seedMemories } from '../../e2e/bench/seed.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { addMemory } from '../memory/edit.ts';
import { deleteMemory } from '../memory/standing.ts';
import { ensureProject, locate } from '../projects/projects.ts';
import { exportStore } from './export.ts';
import { markdown } from './markdown.ts';

const draft = (text: string) => ({
  type: 'gotcha' as const,
  title: text,
  narrative: text,
  facts: [text],
  concepts: [text],
  files: [text],
});

test('an export is a snapshot: writes go on meanwhile, and the file appears only when it is whole', async () => {
  const { core, sandbox } = await testCore();
  seedMemories(core, 2000);
  const path = join(sandbox.project, 'all.jsonl');
  const exporting = exportStore(core, { path, format: 'jsonl' });
  addMemory(core, { projectId: 1, sessionId: null, author: 'user', draft: draft('Written meanwhile') });
  await core.db.nextSlice();
  expect(readdirSync(sandbox.project)).not.toContain('all.jsonl');

  expect(await exporting).toEqual({ memories: 2000, bytes: statSync(path).size });
  const text = readFileSync(path, 'utf8');
  expect(text.match(/"record":"memory"/g)).toHaveLength(2000);
  expect(text).not.toContain('Written meanwhile');
  expect(readdirSync(sandbox.project)).toEqual(['all.jsonl']);
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a deleted memory is in neither format', async () => {
  const { core, sandbox } = await testCore();
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const add = (text: string) => addMemory(core, { projectId, sessionId: null, author: 'user', draft: draft(text) });
  add('Kept');
  deleteMemory(core, add('Unwanted'), true);
  for (const format of ['jsonl', 'markdown'] as const) {
    const path = join(sandbox.project, format);
    await exportStore(core, { path, format });
    expect(readFileSync(path, 'utf8')).toContain('Kept');
    expect(readFileSync(path, 'utf8')).not.toContain('Unwanted');
  }
});

test('a place that cannot take an export is refused by name', async () => {
  const { core, sandbox } = await testCore();
  const to = (path: string, projectId?: number) => exportStore(core, { path, format: 'jsonl', projectId });
  symlinkSync(core.paths.database, join(sandbox.project, 'link'));
  await expect(to(core.paths.database)).rejects.toThrow("is in Cairn's data folder");
  await expect(to(join(sandbox.project, 'link'))).rejects.toThrow("is in Cairn's data folder");
  await expect(to(sandbox.project)).rejects.toThrow('is not a file');
  await expect(to(join(sandbox.project, 'missing/all.jsonl'))).rejects.toThrow('There is no folder');
  await expect(to(join(sandbox.project, 'all.jsonl'), 9)).rejects.toThrow('There is no project 9');
});

test('captured text in Markdown stays text', async () => {
  const { core, sandbox } = await testCore();
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const rendered = (text: string): string => {
    core.db.sql('DELETE FROM memories').run();
    addMemory(core, { projectId, sessionId: null, author: 'user', draft: draft(text) });
    const source = [...markdown(core.db, { project: null, now: 0 })].join('\n');
    expect(source).not.toMatch(/[^\P{Cc}\n]/u);
    return renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, source));
  };
  const elements = (html: string) => html.match(/<\w+/g)?.filter((tag) => tag !== '<br' && tag !== '<p');
  const plain = elements(rendered('plain'));

  const pieces = [
    '![a](//b/c.png)',
    '[a]: /b',
    '<img src=a>',
    '<!--',
    '```',
    '# ',
    '- ',
    '+ ',
    '1. ',
    '> ',
    '---',
    '===',
    '| a |',
    '|-|',
    ':-',
    '*',
    '_',
    '~~',
    '&lt;',
    '\\',
    '    ',
    '\n',
    '\r',
    '\n\n',
    '\u0007',
    '\u009b',
    'a_b',
    'word',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) => {
      expect(elements(rendered(`${parts.join('')}x`))).toEqual(plain);
    }),
    { seed: 5, numRuns: 80 },
  );
  expect(rendered('snake_case &lt; <b>1. *a*')).toContain('<h3>snake_case &amp;lt; &lt;b&gt;1. *a*</h3>');
});
