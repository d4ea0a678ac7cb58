import { expect, test } from 'vitest';
import { testRecall, type Work } from '../../e2e/support/test-recall.ts';
import { recapLines } from '../contract/recap-text.ts';
import { plainText } from '../contract/text-lines.ts';

const LINES = Array.from({ length: 10 }, (_, place) => `const rounded${place} = round(total${place});`);
const lines = (from: number, to: number) => LINES.slice(from, to).join('\n');
const replace = (from: number, to: number) => ({
  edit: 'invoice.ts',
  from: lines(from, to),
  to: 'return truncate(total);',
});
const PADDING = 'padding of the file;\n'.repeat(1000);

async function setUp() {
  const recall = await testRecall();
  await recall.work({
    prompt: 'Add rounding to invoice totals',
    calls: [
      { edit: 'invoice.ts', to: `${lines(0, 10)}\n}\n}` },
      { edit: 'invoice.test.ts', to: 'expect(total).toBe(12);' },
    ],
    reply: 'I added rounding to invoice totals.',
  });
  const tag = async () =>
    /rounding to invoice totals \(#1(?:, (.*))?\)/.exec(
      plainText(recapLines(await recall.ask('recap', { full: true }))),
    )!;
  return { ...recall, tag: async () => (await tag())[1] };
}

test.each<[string, Work['calls'][], string | undefined]>([
  ['most of its lines are replaced', [[replace(0, 7)]], 'mostly rewritten in #2'],
  ['half are, most of them by the second turn', [[replace(0, 1)], [replace(1, 5)]], 'partly rewritten in #3'],
  ['the file is written anew', [[{ write: 'invoice.ts', content: lines(0, 2) }]], 'mostly rewritten in #2'],
  ['few are replaced', [[replace(0, 2)]], undefined],
  ['other lines of the file are', [[{ edit: 'invoice.ts', from: '}\n}\nconst tax = 0;' }]], undefined],
  ['only its test is', [[{ edit: 'invoice.test.ts', from: 'expect(total).toBe(12);' }]], undefined],
  ['they move to another file', [[replace(0, 10), { write: 'round.ts', content: lines(0, 10) }]], undefined],
  ['they are put back', [[replace(0, 10)], [{ edit: 'invoice.ts', to: lines(0, 10) }]], undefined],
  ['the file is written anew with them', [[{ write: 'invoice.ts', content: `// Totals\n${lines(0, 10)}` }]], undefined],
  ['the shell changes the file', [[["sed -i 's/round/floor/' invoice.ts"]]], 'same files again in #2'],
  [
    'it is written anew, too long to be kept whole',
    [[{ write: 'invoice.ts', content: `${PADDING}${lines(0, 10)}\n${PADDING}` }]],
    'same files again in #2',
  ],
])('what a line says of later work when %s', async (_, turns, expected) => {
  const { work, tag } = await setUp();
  for (const calls of turns) await work({ prompt: 'Again', calls, reply: 'OK.' });
  expect(await tag()).toBe(expected);
});

test('a rewrite counts from any conversation, and a change that cannot be counted only from its own', async () => {
  const { work, tag } = await setUp();
  await work({ prompt: 'Tidy', calls: [["sed -i 's/a/b/' invoice.ts"]] }, { session_id: 's2' });
  expect(await tag()).toBeUndefined();
  await work({ prompt: 'Cut the cents off', calls: [replace(0, 10)] }, { session_id: 's3' });
  expect(await tag()).toBe('mostly rewritten in #3');
});
