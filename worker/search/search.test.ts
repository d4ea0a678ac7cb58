import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeCall, takePrompt, takeReply } from '../../e2e/support/from-claude.ts';
import { testSearch } from '../../e2e/support/test-search.ts';
import { DAY } from '../core/clock.ts';
import { ensureProject, locate } from '../projects/projects.ts';

test('finds reordered words, whole questions, identifiers, paths and any script', async () => {
  const { remember, titles } = await testSearch();
  const wanted = {
    'Uploads retry after a timeout': ['timeout upload retries', 'Why do we keep retrying the big uploads?', '"timeout'],
    'SessionSearch is slow': ['search', 'session_search', 'sessionsearch'],
    'Renamed foo-bar': ['foo-bar', 'fooBar', 'bar'],
    'Call a::b first': ['a::b'],
    'Moved src/db/open.ts': ['open.ts', '/work/src/db/open.ts'],
    修复数据库连接: ['数据库', '接'],
    'Исправлен кэш': ['КЭШ'],
  };
  for (const title of Object.keys(wanted)) remember(title);
  for (const [title, queries] of Object.entries(wanted)) {
    for (const query of queries) expect((await titles(query))[0], query).toBe(title);
  }
  expect(await titles('retry zebra')).toEqual(['Uploads retry after a timeout']);
  expect(await titles('sessionsea', { typing: true })).toEqual(['SessionSearch is slow']);
  expect(await titles('sessionsea')).toEqual([]);
});

test('an old row with all the terms beats any number of newer ones with some', async () => {
  const { core, remember, titles } = await testSearch();
  remember('Notes', {
    narrative: 'The cache is filled at start, and much later and elsewhere in the text a lock is taken.',
  });
  core.db.transaction(() => {
    for (let count = 0; count < 400; count++) remember(count % 2 ? 'cache cache' : 'lock lock');
  });
  expect((await titles('lock cache'))[0]).toBe('Notes');
});

test('a quoted phrase must stand in the result, however many rows have its words', async () => {
  const { core, remember, titles } = await testSearch();
  remember('Module not found at start');
  core.db.transaction(() => {
    for (let count = 0; count < 300; count++) remember(count % 100 ? 'Found the module' : 'The module was found');
  });
  expect(await titles('"module not found"')).toEqual(['Module not found at start']);
  expect(await titles('“not found” start')).toEqual(['Module not found at start']);
});

test('filters by project, kind, type, file and date', async () => {
  const { core, sandbox, clock, remember, titles } = await testSearch();
  const other = ensureProject(core.db, locate(join(sandbox.home, 'other')));
  remember('cache elsewhere', { projectId: other });
  remember('cache note', { kind: 'note' });
  remember('cache gotcha', { type: 'gotcha', files: ['src/lru cache.ts'] });
  remember('cache of old', { at: clock.now() - 30 * DAY });

  expect(await titles('cache', { project: 'other' })).toEqual(['cache elsewhere']);
  expect(await titles('cache', { project: sandbox.project })).toHaveLength(3);
  expect(await titles('cache', { project: 'unknown' })).toEqual([]);
  expect(await titles('cache', { projectId: other })).toEqual(['cache elsewhere']);
  expect(await titles('cache', { kinds: ['note', 'call'] })).toEqual(['cache note']);
  expect(await titles('cache', { type: 'gotcha' })).toEqual(['cache gotcha']);
  for (const file of ['src/lru cache.ts', 'lru cache.ts', join(sandbox.project, 'src/lru cache.ts')]) {
    expect(await titles('cache', { file })).toEqual(['cache gotcha']);
  }
  expect(await titles('cache', { until: clock.now() - DAY })).toEqual(['cache of old']);
  expect(await titles('cache', { since: clock.now() - DAY })).toHaveLength(3);
  expect(await titles('', { type: 'gotcha' })).toEqual(['cache gotcha']);
  expect(await titles('')).toEqual([]);
});

test.each([3, 6000])('filters alone list the newest of %i, in whatever order they were stored', async (count) => {
  const { core, clock, projectId, remember, titles } = await testSearch(undefined, false);
  core.db.transaction(() => {
    for (let age = 0; age < count; age++) remember(`age ${age}`, { at: clock.now() - age * DAY });
  });
  expect(await titles('', { projectId, limit: 2 })).toEqual(['age 0', 'age 1']);
  expect(await titles('', { until: clock.now() - DAY, limit: 2 })).toEqual(['age 1', 'age 2']);
});

test('a date in the question favours that time', async () => {
  const { clock, remember, titles } = await testSearch();
  remember('Deployed A', { at: clock.now() - 90 * DAY });
  remember('Deployed B');
  const date = new Date(clock.now() - 90 * DAY).toLocaleDateString('en', { dateStyle: 'long' });
  expect(await titles(`what was deployed on ${date}?`)).toEqual(['Deployed A', 'Deployed B']);
});

test('prompts, replies, commands, errors and paths are found before any model has run', async () => {
  const { core, sandbox, find } = await testSearch();
  const origin = { sessionId: 's1', cwd: sandbox.project };
  const result = (response: string, isError = false) => ({ response, isError });
  takePrompt(core, { ...origin, text: 'Why is checkout flaky?' });
  takeCall(core, { ...origin, toolUseId: 'a', use: { tool: 'Bash', input: { command: 'pnpm vitest' } } });
  expect((await find('vitest')).results).toEqual([]);
  takeCall(core, { ...origin, toolUseId: 'a', result: result('chatter\nError: ECONNRESET', true) });
  const edit = { tool: 'Edit', input: { file_path: join(sandbox.project, 'src/basket.ts') } };
  takeCall(core, { ...origin, toolUseId: 'b', use: edit, result: result('') });
  takeReply(core, { ...origin, text: 'The socket closed early.' });

  const only = async (q: string) => (await find(q)).results;
  expect(await only('flaky')).toMatchObject([{ kind: 'prompt', sessionId: 's1', project: 'demo' }]);
  expect(await only('socket')).toMatchObject([{ kind: 'reply', highlights: { snippet: [[4, 10]] } }]);
  expect(await only('econnreset')).toMatchObject([{ kind: 'call', title: 'Bash: pnpm vitest' }]);
  expect(await only('basket')).toMatchObject([{ title: 'Edit: src/basket.ts' }]);
  expect(await only('chatter')).toEqual([]);
});

test('repeated calls and one busy turn do not crowd out memories or other turns', async () => {
  const { core, sandbox, remember, titles } = await testSearch();
  const run = (sessionId: string, toolUseId: string, command: string) =>
    takeCall(core, {
      sessionId,
      cwd: sandbox.project,
      toolUseId,
      use: { tool: 'Bash', input: { command } },
      result: { response: 'ok', isError: false },
    });
  remember('The linter needs a licence');
  run('quiet', 'q', 'linter --fix everything');
  core.db.transaction(() => {
    for (let count = 0; count < 300; count++) run('busy', `b${count}`, count < 3 ? `linter ${count}` : 'linter');
  });
  expect(await titles('linter')).toEqual([
    'The linter needs a licence',
    'Bash: linter',
    'Bash: linter --fix everything',
  ]);
  expect(await titles('linter', { kinds: ['call'] })).toHaveLength(5);
});

test('grouping gives each conversation once, and counts all that it says', async () => {
  const { core, sandbox, find } = await testSearch();
  const say = (sessionId: string, text: string) =>
    takePrompt(core, { sessionId, cwd: sandbox.project, promptId: text, text });
  for (const text of ['invoice totals', 'rounding mode', 'currency table']) say('whole', text);
  say('part', 'invoice');
  const { results } = await find('invoice rounding currency', { group: 'session' });
  expect(results.map(({ sessionId }) => sessionId)).toEqual(['whole', 'part']);
});

test('an exclusion hides what was stored before it, until it is lifted', async () => {
  const { core, sandbox, search, projectId, remember, titles } = await testSearch();
  remember('payroll');
  takePrompt(core, { sessionId: 's1', cwd: sandbox.project, text: 'payroll again' });
  core.updateSettings({ excludedProjects: ['demo'] });
  expect(await titles('payroll')).toEqual([]);
  expect(await titles('payroll', { projectId })).toEqual([]);
  expect(search.match('payroll', { projectId, kinds: ['observation', 'prompt'], limit: 5 })).toEqual([]);
  core.updateSettings({ excludedProjects: [] });
  expect(await titles('payroll')).toHaveLength(2);
});

test('match sees what was just written, and says how much of the text it covers', async () => {
  const { search, projectId, remember } = await testSearch();
  const full = remember('Webhook signature check');
  const part = remember('Webhook queue');
  remember('Webhook signature note', { kind: 'note' });
  const [first, second, ...rest] = search.match('the "signatures of webhooks"', {
    projectId,
    kinds: ['observation'],
    limit: 5,
  });
  expect(first).toMatchObject({ id: full, kind: 'observation', coverage: 1, matched: ['signatur', 'webhook'] });
  expect(second?.id).toBe(part);
  expect(second?.coverage).toBeLessThan(0.5);
  expect(rest).toEqual([]);
});

test('no input is a syntax error', async () => {
  const { search, projectId, remember, find } = await testSearch();
  remember('near and not or', { narrative: 'terms facets 数据库 a-b', files: ['a/b.ts'] });
  const signs = [
    ...Array.from('"\'*^:-+(){},.\\%§· \n\0“”'),
    'AND',
    'OR',
    'NOT',
    'NEAR',
    'terms:',
    'a',
    '数',
    '\ud800',
    '\u0301',
    'ﷺ',
    '㈱',
    '½',
    '8 may',
  ];
  const input = fc.oneof(fc.string({ unit: fc.constantFrom(...signs) }), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.asyncProperty(input, fc.boolean(), fc.option(input, { nil: undefined, freq: 2 }), async (q, typing, file) => {
      remember(q, { files: [q.replaceAll('\0', '')] });
      const { results } = await find(q, { typing, file });
      const matches = search.match(q, { projectId, kinds: ['observation'], limit: 3 });
      expect([...results, ...matches].every(({ score }) => score >= 0)).toBe(true);
      expect(matches[0]?.coverage ?? 1).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 250 },
  );
});
