import { expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { seeded } from '../../e2e/support/random.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';

const RETRIES = {
  prompt: 'Stripe webhooks are lost when the ledger is locked',
  calls: [{ edit: 'webhooks.ts' }, { edit: 'ledger.ts' }],
  reply: 'Added retryWebhook, which gives a Stripe webhook three tries with backoff while the ledger is locked.',
};

/** A project in which a word has to be rare to tell anything. */
async function busyProject() {
  const recall = await testRecall();
  const random = seeded(1);
  const words = 'page form button list table query route cache style layout config build'.split(' ');
  const some = (count: number) => Array.from({ length: count }, () => random.pick(words)).join(' ');
  recall.core.db.transaction(() => {
    for (let turn = 0; turn < 1000; turn++)
      recall.memory(`Changed the ${some(3)}`, {
        kind: 'summary',
        type: null,
        narrative: some(30),
        sessionId: `old${turn % 50}`,
      });
  });
  await recall.work(RETRIES, { session_id: 'earlier' });
  await recall.ask('search', { q: 'indexed' });
  return recall;
}

test('a bare "yes" gets what bears on the exchange before it', async () => {
  const { work, prompt } = await busyProject();
  const opening = {
    prompt: 'Have a look at this trace',
    reply:
      'A Stripe webhook hit the locked ledger, and retryWebhook gave up after its backoff. Shall I raise the tries?',
  };
  expect(await work(opening)).toBe('');
  await work(
    { prompt: 'Have a look at this trace', reply: 'The button on the page has no style.' },
    { session_id: 's2' },
  );
  expect(await prompt('yes')).toContain('three tries with backoff');
  expect(await prompt('yes', { session_id: 's2' })).toBe('');
});

test("a prompt that names nothing gets what the branch's name is about", async () => {
  const { git, prompt } = await busyProject();
  git('init', '-b', 'main');
  expect(await prompt('Review the changes on this branch')).toBe('');
  git('checkout', '-b', 'fix/stripe-webhook-backoff');
  expect(await prompt('Review the changes on this branch', { session_id: 's2' })).toContain('three tries with backoff');
});

test('a change that another conversation reworked says so, and names the likeliest turn', async () => {
  const { work, prompt } = await testRecall();
  await work(RETRIES);
  const later = (session_id: string, reply: string) =>
    work({ prompt: 'Go ahead', calls: [{ edit: 'webhooks.ts' }], reply }, { session_id });
  await later('s2', 'Removed retryWebhook and its backoff.');
  await later('s3', 'Sorted the imports.');
  expect(await prompt('Why are Stripe webhooks lost when the ledger is locked?', { session_id: 's4' })).toMatch(
    /three tries.*\[May no longer hold: these files were changed again in 2 later turns, such as #2 Removed retryWebhook[^;]*\]/,
  );
});

test('a turn says so once twenty conversations have come after it', async () => {
  const { work, prompt } = await testRecall();
  const told = (session_id: string) =>
    work({ prompt: 'Why are Stripe webhooks lost when the ledger is locked?', reply: '' }, { session_id });
  await work(RETRIES);
  expect(await told('early')).toSatisfy(
    (text: string) => text.includes('three tries') && !text.includes('May no longer'),
  );
  for (let count = 0; count < 20; count++) await prompt('Hello', { session_id: `later${count}` });
  expect(await prompt('Are Stripe webhooks lost when the ledger is locked?', { session_id: 'late' })).toMatch(
    /three tries.*20 or more conversations/,
  );
});

test('a long account is cut to the passage that bears on the prompt', async () => {
  const { work, prompt, ask } = await testRecall({ recall: { momentTokens: 200 } });
  const steps = Array.from({ length: 14 }, (_, step) => `Step ${step} of the report was tidied up a little.`);
  steps.splice(11, 0, 'The quarterly totals now skip voided invoices.', 'Those were counted twice.');
  await work({
    prompt: 'Rework the quarterly report',
    calls: [{ edit: 'report.ts' }],
    reply: `Reworked the report. ${steps.join(' ')}`,
  });
  await ask('search', { q: 'indexed' });
  const told = await prompt('Do the quarterly totals include voided invoices?', { session_id: 's2' });
  expect(told).toMatch(/Reworked the report\. … .*skip voided invoices\./);
  expect(told).not.toContain('Step 0');
});

test('forgetting a turn that was only named takes it from the receipt', async () => {
  const { work, start, ask, sandbox } = await testRecall();
  await work({
    prompt: 'Port the zanzibar importer',
    calls: [{ edit: 'import.ts' }],
    reply: 'Ported the zanzibar importer.',
  });
  await work({ prompt: 'And the docs', calls: [{ edit: 'docs.md' }], reply: 'Wrote the page on imports.' });
  expect(await start({ session_id: 's2' })).toMatch(
    /Wrote the page.*Earlier in that conversation: #1 Ported the zanzibar/,
  );
  await ask('forget', { memoryIds: [1] });
  expect(filesHolding(sandbox.data, 'ported the zanzibar')).toEqual([]);
});
