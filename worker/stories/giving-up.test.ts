import { expect, test } from 'vitest';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { recapLines } from '../contract/recap-text.ts';
import { plainText } from '../contract/text-lines.ts';
import { DAY } from '../core/clock.ts';

async function quotedAfter(prompt: string, session_id: string, days = 0) {
  const { work, ask, clock } = await testRecall();
  await work({
    prompt: 'Add numbered drafts',
    calls: [{ edit: 'draft.ts' }],
    reply: 'I added numbered invoice drafts.',
  });
  await work({ prompt: 'Thanks', reply: 'OK.' });
  clock.advance(days * DAY);
  await work({ prompt, reply: 'OK.' }, { session_id });
  const text = plainText(recapLines(await ask('recap', { since: 0 })));
  return /Added numbered invoice drafts(?: \[The user said later: “(.*)”\])? \(#1\)/.exec(text)![1];
}

test.each([
  ['I would rather start over with a smaller design.', 's1'],
  ['We should scrap this approach.', 's1'],
  ["I don't think we need drafts but only one invoice.", 's2'],
  ['Get rid of the numbered drafts in the editor.', 's2'],
])('work that the user gave up is told with their words: %s', async (prompt, session) => {
  expect(await quotedAfter(prompt, session)).toBe(prompt);
});

test('a long run-up is left out, and never the words that give up', async () => {
  const runUp = 'Read the notes on what the accountants in the Lisbon office told us about their month end';
  expect(await quotedAfter(`${runUp}: we no longer need drafts.`, 's2')).toBe('…we no longer need drafts.');
});

test.each([
  ['another conversation starts over', 'I would rather start over with a smaller design.', 0],
  ['something else is dropped', 'Get rid of the invoice footer.', 0],
  ['it is said weeks later', 'Get rid of the numbered drafts.', 14],
])('nothing is quoted if %s', async (_, prompt, days) => {
  expect(await quotedAfter(prompt, 's2', days)).toBeUndefined();
});
