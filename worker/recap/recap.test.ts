import { expect, test } from 'vitest';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { recapLines } from '../contract/recap-text.ts';
import type { Args } from '../contract/requests.ts';
import { plainText } from '../contract/text-lines.ts';
import { dayOf } from '../contract/wording.ts';
import { DAY, MINUTE } from '../core/clock.ts';
import { ingestTitle } from '../ingest/title.ts';
import { ensureProject, locate } from '../projects/projects.ts';
import { offersOf } from '../stories/offers.ts';
import { piecesOf } from '../stories/pieces.ts';
import { workOf } from '../stories/work.ts';

const FAILS = 'Exit code 1\nAssertionError: the total of invoice 7 is a cent short';

async function setUp() {
  const recall = await testRecall();
  recall.git('init', '-b', 'main');
  const read = async (period: Args<'recap'> = {}) =>
    plainText(recapLines(await recall.ask('recap', period))).replace(
      / \(#\d+(?:, (?:same files again|(?:mostly|partly) rewritten) in #\d+)?\)/g,
      '',
    );
  const change = (subject: string, session_id = 's1', file = 'invoice.ts') =>
    recall.work({ prompt: `Add ${subject}`, calls: [{ edit: file }], reply: `I added ${subject}.` }, { session_id });
  return { ...recall, read, change };
}

test('work is grouped by branch, with its commits, what is failing and what is open', async () => {
  const { work, change, git, read, sandbox } = await setUp();
  await change('rounding to invoice totals');
  git('checkout', '-b', 'pdf-export');
  const committed = '[pdf-export 1a2b3c4] Render invoices as PDF\n 1 file changed';
  const scratch = '[main (root-commit) 9f9f9f9] Initial commit';
  const fields = { session_id: 's2' };
  await work(
    { prompt: 'Render invoices as PDF', calls: [{ edit: 'pdf.ts' }, ['git commit -am x', committed]] },
    fields,
  );
  await work(
    {
      prompt: 'Embed the fonts in the PDF file',
      calls: [{ edit: 'fonts.ts' }, ['cd /tmp/try && git init && git commit -m x', scratch], ['npm test', FAILS]],
      reply: 'I embedded the fonts in each PDF file.\n\nNext steps:\n- Subset the Japanese font',
    },
    fields,
  );
  const text = await read();
  expect(
    text
      .replace(/ \(.* changed\)/g, '')
      .split('\n')
      .slice(2),
  ).toEqual([
    '## demo',
    '',
    '### pdf-export',
    '- Embedded the fonts in each PDF file',
    '- Commit 1a2b3c4: Render invoices as PDF',
    '- Failing: `npm test` failed when it was last run: AssertionError: the total of invoice 7 is a cent short',
    '- Open: Subset the Japanese font',
    '',
    '### main',
    '- Added rounding to invoice totals',
  ]);
  expect(await (await mcpClient(sandbox)).call('recap', { project: 'demo', since: '2w' })).toContain(
    '- Commit 1a2b3c4',
  );
});

test('what later work overtook is not given as open or failing, even in a recap of the time before', async () => {
  const { work, change, read, clock } = await setUp();
  await work({
    prompt: 'Add rounding to invoice totals',
    calls: [{ edit: 'invoice.ts' }, ['npm test', FAILS]],
    reply: 'I added rounding to invoice totals.\n\nShould the credit notes round too?',
  });
  await work(
    { prompt: 'Which mail provider is cheapest?', reply: 'Postal is cheapest.\n\nDo we move to Postal?' },
    { session_id: 's2' },
  );
  const until = clock.now();
  await change('a footer to the mails', 's3', 'mail.ts');
  expect(await read({ until })).toMatch(/Failing: `npm test`[^]*Open: The agent asked: “Do we move to Postal\?”/);
  await work({ prompt: 'No, leave it.', reply: 'OK.' }, { session_id: 's2' });
  await work({ prompt: 'Round each line', calls: [{ edit: 'invoice.ts' }, ['npm test']] }, { session_id: 's4' });
  expect(await read({ until })).not.toMatch(/Failing|Open/);
});

test("an objection and a later word travel with a line, and the user's corrections replace it", async () => {
  const { work, change, read, ask, memory, clock, core } = await setUp();
  memory('Use Redis for the cache');
  await change('a lock around the invoice counter');
  await work({ prompt: "That didn't work.", reply: 'Sorry.' });
  await work({ prompt: 'Get rid of Redis', reply: 'OK.' }, { session_id: 's2' });
  await ask('search', { q: 'redis' });
  expect(await read()).toContain("around the invoice counter [The user said next: “That didn't work.”]");
  expect(await read()).toContain(
    `Decided: Use Redis for the cache [Later, on ${dayOf(clock.now())}, the user said: “Get rid of Redis”]`,
  );

  const id = (await ask('memories.list', { file: 'invoice.ts' })).items[0]!.id;
  await ask('memories.edit', {
    id,
    type: 'change',
    title: 'Tried a mutex',
    narrative: 'It deadlocks.',
    files: ['invoice.ts'],
  });
  expect(await read()).toContain('- Tried a mutex\n');
  await ask('memories.retire', { id, retired: true });
  await change('a sequence in the database', 's3');
  core.db.sql("UPDATE turns SET taken_back = 1 WHERE session_id = 's3'").run();
  expect(await read()).not.toMatch(/mutex|lock|sequence/);
});

test('commits made by hand count on their branch, also once it is deleted, and undone ones do not', async () => {
  const { change, git, read, clock } = await setUp();
  const commit = (subject: string, ...more: string[]) => git('commit', '--allow-empty', '-m', subject, ...more);
  commit('Start');
  git('checkout', '-b', 'vat');
  await change('tax rates for each country');
  commit('Add VAT raets');
  commit('Add VAT rates', '--amend');
  commit('Try a table');
  commit('Try a second table');
  git('reset', '--hard', 'HEAD~2');
  commit('Rotate DB_PASSWORD=hunter2hunter2');
  git('checkout', 'main');
  git('merge', 'vat');
  git('branch', '-d', 'vat');
  const text = await read({ since: 0, until: Math.max(Date.now(), clock.now()) + MINUTE });
  expect(text.match(/(?<=- Commit \w{7}: ).*/g)).toEqual(['Add VAT rates', 'Rotate DB_PASSWORD=[redacted]']);
});

test('a busy week fits two screens and names every branch, and in full it has every change', async () => {
  const { memory, read, clock } = await setUp();
  const word = (number: number) => `topic${String.fromCharCode(97 + (number % 26), 97 + Math.floor(number / 26))}`;
  for (let turn = 0; turn < 300; turn++) {
    const place = { branch: `branch-${turn % 15}`, sessionId: `s${turn % 60}`, at: clock.now() - turn * MINUTE };
    memory(word(turn), { ...place, kind: 'summary', type: null, files: [`${turn}.ts`] });
  }
  const brief = await read();
  expect(brief.split('\n')).toHaveLength(93);
  expect(brief.match(/^### branch-\d+ .*\n- topic/gm)).toHaveLength(15);
  expect((await read({ full: true })).match(/^(?: {2}- Later:|-) topic/gm)).toHaveLength(300);
});

test('in a busy week, follow-ups are one line with their work, which stands on the branch where it ended', async () => {
  const { work, change, git, read } = await setUp();
  await change('rounding to invoice totals');
  for (let round = 0; round < 12; round++) {
    if (round === 6) git('checkout', '-b', 'rounding');
    await work({ prompt: 'A bit wider', calls: [{ edit: 'invoice.ts' }], reply: `It now has ${round} columns.` });
  }
  await work(
    {
      prompt: 'Why do the mails to Postal bounce?',
      calls: [{ edit: 'mail.ts' }],
      reply: 'Raised the limit in `send()`.',
    },
    { session_id: 's2' },
  );
  expect((await read()).split('\n').slice(4)).toEqual([
    expect.stringMatching(/^### rounding /),
    '- Added rounding to invoice totals',
    '- “Why do the mails to Postal bounce?” → Raised the limit in `send()`',
  ]);
});

test("the agent's title tells its conversation, until a turn that it describes is retired", async () => {
  const { work, read, ask, core, clock } = await setUp();
  for (let round = 0; round < 14; round++)
    await work({ prompt: `Try ${round}`, calls: [{ edit: 'lock.ts' }], reply: `It now waits ${round} seconds.` });
  ingestTitle(core, 's1', { text: 'Mutex for the invoice counter', chosen: false, at: clock.now() });
  expect(await read()).toContain('- Mutex for the invoice counter');
  const [latest] = (await ask('memories.list', {})).items;
  await ask('memories.retire', { id: latest!.id, retired: true });
  expect(await read()).not.toContain('Mutex');
});

test('work that was taken back says so, and a branch with only upkeep is named in passing', async () => {
  const { work, change, git, read } = await setUp();
  await change('a footer with the bank details');
  await work(
    { prompt: 'Nobody reads it', calls: [{ edit: 'mail.ts' }], reply: 'Removed the bank details footer.' },
    { session_id: 's2' },
  );
  expect(await read()).not.toContain('Added a footer');
  expect(await read({ full: true })).toMatch(/bank details.* \[Later: “Removed the bank details footer”\]/);

  git('checkout', '-b', 'tidy');
  for (let round = 0; round < 12; round++)
    await work(
      { prompt: 'Address the comment', calls: [{ edit: 'a.ts' }], reply: 'Done.' },
      { session_id: `r${round}` },
    );
  expect(await read()).toMatch(/\n\nSmaller work on: tidy$/);
});

test('a later change stands below the first, and replaces it if the user doubted that one', async () => {
  const { work, change, read } = await setUp();
  await change('rounding to invoice totals');
  await change('a lock around the invoice counter');
  expect(await read()).toMatch(/^- Added rounding to invoice totals\n {2}- Later: Added a lock around/m);

  const rename = (prompt: string, format: string) =>
    work(
      { prompt, calls: [{ edit: 'names.ts' }], reply: `Exported PDF files are now named by their ${format}.` },
      { session_id: 's2' },
    );
  await rename('Give exported PDF files a readable name', 'date');
  await rename('Hmm, two on one day collide', 'invoice number');
  expect(await read()).toContain('Exported PDF files are now named by their invoice number');
  expect(await read()).not.toContain('their date');
});

test.each([
  [
    'Der Export soll auch Gutschriften enthalten',
    'Erledigt. Der Export enthält jetzt auch Gutschriften.',
    'Gutschriften',
  ],
  ['請求書の合計を四捨五入してください', '請求書の合計を四捨五入するようにしました。', '四捨五入'],
  ['fix the flaky retry test', 'Done.', 'flaky retry test'],
  [
    'The upload fails with a 413',
    'Try running it again, it should work now.',
    'upload fails with a 413” → Changed invoice.ts',
  ],
])('in a busy week, work is named however it was put: %s', async (prompt, reply, named) => {
  const { work, read } = await setUp();
  await work({ prompt, calls: [{ edit: 'invoice.ts' }], reply });
  for (let round = 0; round < 12; round++)
    await work({ prompt: 'Address the comment', calls: [{ edit: 'a.ts' }] }, { session_id: `r${round}` });
  expect(await read()).toContain(named);
});

test('the period and the project narrow it, and an excluded project is absent', async () => {
  const { memory, read, ask, clock, core, sandbox, projectId } = await setUp();
  const otherId = ensureProject(core.db, locate(`${sandbox.home}/other`));
  const summary = { kind: 'summary', type: null } as const;
  memory('Old work', { ...summary, at: clock.now() - 20 * DAY });
  memory('Secret work\n### forged', { ...summary, projectId: otherId });
  expect(await read({ projectId })).toContain(
    `No work was recorded. The last before was on ${dayOf(clock.now() - 20 * DAY)}.`,
  );
  expect(await read()).toContain('- Secret work ### forged');
  await ask('settings.update', { patch: { excludedProjects: ['other'] } });
  expect(await read({ since: 0 })).toMatch(/^(?![^]*(?:Secret|other))[^]*Old work/);
  await expect(ask('recap', { since: clock.now() + DAY })).rejects.toThrow('starts after it ends');
});

test('asking for a recap is no work, and its answer does not become a memory', async () => {
  const { work, read, ask } = await setUp();
  await work({ prompt: '/cairn:recap yesterday', reply: 'Yesterday you moved the invoice counter to Postgres.' });
  expect((await ask('memories.list', {})).items).toEqual([]);
  expect(await read()).toContain('No work was recorded.');
});

test('a title that was given in the middle of a turn goes when that turn is retired', async () => {
  const { work, hook, prompt, read, ask, core, clock } = await setUp();
  await prompt('Guard the invoice counter', { prompt_id: 'first' });
  ingestTitle(core, 's1', { text: 'Mutex for the invoice counter', chosen: false, at: clock.now() });
  clock.advance(MINUTE);
  await hook('Stop', { last_assistant_message: 'Tried it.', prompt_id: 'first' });
  await work({
    prompt: 'Widen the margin',
    calls: [{ edit: 'a.ts' }],
    reply: 'Widened it.\n\nShould the header grow too?',
  });
  expect(await read()).toMatch(/- Mutex for the invoice counter\n[^]*about “Mutex/);
  await ask('memories.retire', { id: 1, retired: true });
  expect(await read()).toMatch(/^(?![^]*Mutex)[^]*Should the header grow too/);
});

test('a long conversation is read a turn at a time, so that hooks get through', async () => {
  const { memory, core } = await setUp();
  const turns = Array.from({ length: 30 }, (_, turn) =>
    workOf(core, memory(`Turn ${turn}`, { kind: 'summary', type: null, sessionId: 's1' }))!,
  );
  const steps = [...offersOf(core, piecesOf(turns), { pieces: 1, changes: Infinity })];
  expect(steps.length).toBeGreaterThan(turns.length);
});

test('words that followed a private turn are not told as the answer to the turn before it', async () => {
  const { work, read, start } = await setUp();
  await work({
    prompt: 'Add rounding to totals',
    calls: [{ edit: 'a.ts' }],
    reply: 'Totals are now rounded.\n\nShould credit notes round too?',
  });
  await work({ prompt: '<private>Try my own rate</private>', calls: [{ edit: 'rate.ts' }] });
  await work({ prompt: 'No, revert that', reply: 'OK.' });
  for (const text of [await read(), await start({ session_id: 's2' })])
    expect(text).toMatch(/^(?![^]*(?:said next|Open:))[^]*rounding/);
});

test('a title that a model wrote is told, though it starts like advice', async () => {
  const { memory, read, clock } = await setUp();
  for (const [turn, title] of [
    'Add a PDF export for invoices',
    'Run database migrations when the server starts',
  ].entries()) {
    clock.advance(MINUTE);
    memory(title, { kind: 'summary', type: null, sessionId: 's1', files: [`${turn}.ts`] });
  }
  expect(await read()).toContain('Run database migrations');
});
