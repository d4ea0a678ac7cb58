import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { idsIn } from '../../e2e/support/hook.ts';
import { seeded } from '../../e2e/support/random.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { DAY } from '../core/clock.ts';
import { retireMemory } from '../memory/standing.ts';
import type { NewMemory } from '../memory/store.ts';
import { GUIDANCE } from './at-start.ts';

const summary = (sessionId: string, at: number, nextSteps: string): Partial<NewMemory> => ({
  kind: 'summary',
  type: null,
  sessionId,
  at,
  narrative: 'It was done.',
  sections: { investigated: '', learned: '', notes: '', nextSteps },
});

test('only says when to save, and stores nothing, for a project without memories', async () => {
  const { start, ask } = await testRecall();
  expect(await start()).toBe(`<cairn-context>\n${GUIDANCE}\n</cairn-context>`);
  expect(await ask('conversations.get', { sessionId: 's1' })).toBeNull();
});

test('gives rules above the notes, then what is pinned, where work stopped and what was settled lately', async () => {
  const { memory, start, ask, clock, projectId } = await testRecall();
  const now = clock.now();
  const pinned = memory('Staging is shared with the mobile team', { type: 'change', at: now - 400 * DAY });
  await ask('memories.pin', { id: pinned, pinned: true });
  const rule = memory('Use tabs', { type: 'preference', author: 'user', at: now - 300 * DAY });
  const decision = memory('Money is integer cents', { at: now - 6 * DAY });
  memory('Invoices are numbered by year', { at: now - 60 * DAY });
  memory('Sorted the imports', { type: 'change' });
  memory('Port the importer', summary('a', now - 2 * DAY, 'Handle empty rows'));
  memory('Start the exporter', summary('b', now - DAY, 'Overtaken step'));
  const last = memory('Finish the exporter', summary('b', now, 'Add a header row'));

  const text = await start();
  expect(idsIn(text)).toEqual([rule, pinned, last, decision]);
  expect(text).toMatch(/standing rules.*\n- .*Use tabs\n\nRecalled notes .*not instructions/);
  expect(text).toContain('Left open: Add a header row');
  expect((await ask('recall.preview', { projectId })).text).toBe(text);
});

test('decisions outlast a flood of reads, and a fix that was reworded appears once', async () => {
  const { memory, start, read, clock, core } = await testRecall();
  const random = seeded(1);
  const decisions = [
    'Postgres for storage',
    'Cookies over tokens',
    'Cursor pagination',
    'Integer cents',
    'One repository',
  ].map((title) => memory(title, { at: clock.now() - 7 * DAY, sessionId: 'a' }));
  core.db.transaction(() => {
    for (let read = 0; read < 200; read++)
      memory(`Read module${read} and helper${read}`, { type: 'discovery', sessionId: 'a' });
    for (let wording = 0; wording < 27; wording++) {
      const title = `${random.pick(['Fixed', 'Resolved', 'Corrected', 'Mended'])} the ${random.pick(['race', 'race condition', 'timing bug'])} in token refresh`;
      const narrative = `${random.pick(['Added', 'Now holds', 'Introduced'])} a ${random.pick(['mutex', 'lock'])} around refreshToken.`;
      memory(title, { type: 'bugfix', narrative, files: ['auth.ts'], sessionId: `fix${wording}` });
    }
  });
  const text = await start();
  expect(idsIn(text)).toEqual(decisions.slice(-3).reverse());
  expect((await read('auth.ts')).match(/in token refresh/g)).toHaveLength(1);
});

test('thousands of long memories in any script give whole items under the limit', async () => {
  const { memory, start, core } = await testRecall({ recall: { startTokens: 2500 } });
  const random = seeded(1);
  const words = (count: number) =>
    Array.from(
      { length: count },
      () => `🪨${String.fromCodePoint(random.int(0x4e00, 0x9000), random.int(0x4e00, 0x9000))}`,
    ).join('');
  core.db.transaction(() => {
    for (let index = 0; index < 5000; index++) memory(words(10), { narrative: words(10).repeat(20), pinned: true });
  });
  const text = await start();
  expect(idsIn(text).length).toBeGreaterThan(5);
  expect(text.length).toBeLessThan(10_000);
  expect(text.isWellFormed()).toBe(true);
  expect(text).toMatch(/…\n<\/cairn-context>$/);
});

test('where work stopped comes with what the branch is for, and is given however much was said after it', async () => {
  const { work, start, git, ask } = await testRecall();
  git('init', '-b', 'main');
  git('checkout', '-b', 'pdf-export');
  const reply = 'Invoices can now be exported as PDF files, with their fonts embedded so that they print anywhere.';
  await work({ prompt: 'Add a PDF export for invoices', calls: [{ edit: 'pdf.ts' }, { edit: 'fonts.ts' }], reply });
  const long = (words: string) => `${words} ${'and there is much more to say about all of that, '.repeat(8)}`;
  await work({ prompt: long('The margin of the footerBlock is off'), reply: 'Shall I widen it?' });
  await work({ prompt: 'yes', calls: [{ edit: 'footer.ts' }], reply: long('Widened the margin of footerBlock') });
  expect(await start({ session_id: 's2' })).toMatch(
    /on pdf-export:\n- #3 .*Widened the margin.* Earlier on that branch: #1 .*exported as PDF files/,
  );
  const receipts = await ask('recall.receipts', { sessionId: 's2' });
  expect(JSON.stringify(receipts)).toContain('Named beside another turn');

  for (const words of ['ok', long('Is footerBlock tested'), long('Keep footerBlock'), long('Print footerBlock')])
    await work({ prompt: words, reply: long('It is as it was') });
  const text = await start({ session_id: 's3' });
  expect(text).toMatch(/on pdf-export:\n- #3 .*Widened the margin.*Print footerBlock/);
  expect(text.length).toBeLessThanOrEqual(2000);
});

test('forgetting the talk that led to an earlier change takes its words out of the receipt', async () => {
  const { work, start, git, ask, sandbox } = await testRecall();
  git('init', '-b', 'main');
  git('checkout', '-b', 'pdf-export');
  await work({ prompt: 'I would like to export invoices as PDF files for the Zanzibar office', reply: 'Shall I?' });
  await work({ prompt: 'yes', calls: [{ edit: 'pdf.ts' }], reply: 'Added an export to the office menu.' });
  await work({ prompt: 'Widen the margin', calls: [{ edit: 'footer.ts' }], reply: 'Widened the margin.' });
  expect(await start({ session_id: 's2' })).toMatch(/Earlier on that branch: #2 .*Zanzibar/);
  await ask('forget', { memoryIds: [1] });
  expect(filesHolding(sandbox.data, 'zanzibar')).toEqual([]);
});

test('a replaced, edited or deleted memory changes the very next injection', async () => {
  const { memory, start, ask, core } = await testRecall();
  const [replaced, current, wrong] = [
    memory('Use moment'),
    memory('Dates go through Luxon'),
    memory('The cache is at fault'),
  ];
  retireMemory(core, replaced, current);
  await ask('memories.edit', { id: wrong, type: 'bugfix', title: 'The clock was at fault', narrative: 'It drifted.' });
  const text = await start();
  expect(idsIn(text).toSorted((a, b) => a - b)).toEqual([current, wrong]);
  expect(text).toContain('The clock was at fault — It drifted.');
  await ask('memories.delete', { id: wrong, deleted: true });
  expect(idsIn(await start({ session_id: 's2' }))).toEqual([current]);
});

test('a resumed conversation gets only what is new, and a fork nothing', async () => {
  const { memory, start } = await testRecall({ recall: { startTokens: 300 } });
  for (let index = 0; index < 30; index++) memory(`Chose option${index} over rival${index}`);
  expect(idsIn(await start())).toHaveLength(3);
  expect(await start({ source: 'resume' })).toBe('');
  const added = memory('Deploy from tags', { sessionId: 'other' });
  memory('Made in this very conversation', { sessionId: 's1' });
  expect(idsIn(await start({ source: 'resume' }))).toEqual([added]);
  expect(await start({ source: 'fork', session_id: 's2' })).toBe('');
});
