import { expect, test } from 'vitest';
import { testRecall } from '../../../e2e/support/test-recall.ts';

test.for([
  ['yes', 'Added a currency field to invoices:\n- `invoice.ts`', 'Added a currency field to invoices (invoice.ts)'],
  ['what about that?', '## Rounding per invoice\nTotals are summed first.', 'Rounding per invoice (invoice.ts)'],
  [
    'Move the rounding to the total',
    '## Rounding per invoice\nTotals are summed first.',
    'Move the rounding to the total (invoice.ts)',
  ],
  [
    '=== Step 3: totals ===\nTotal: 12 cents off',
    'The totals are summed before rounding.',
    'The totals are summed before rounding (invoice.ts)',
  ],
  ['remote it completeley', "I've completely removed the currency column.", 'Removed the currency column (invoice.ts)'],
  [
    'Medium Severity\n\nThe credit note loses a cent',
    'Good catch. Credit notes now round once, at the total.',
    'Credit notes now round once, at the total (invoice.ts)',
  ],
  ['2 and 3', '- `tax.ts` - Added a rate for each country', 'Added a rate for each country (invoice.ts)'],
] as const)('a change is titled by what was done: %j', async ([prompt, reply, title]) => {
  const { work, ask } = await testRecall();
  await work({ prompt, calls: [{ edit: 'invoice.ts' }], reply });
  expect((await ask('memories.list')).items).toMatchObject([{ title }]);
});

test('a short block of code stays with the sentence that leads to it', async () => {
  const { work, start } = await testRecall();
  await work({
    prompt: 'Reword the warning',
    calls: [{ edit: 'warn.ts' }],
    reply: 'The warning now reads:\n```\nAnother session is active.\nClose it first,\nor go on.\n```',
  });
  expect(await start({ session_id: 's2' })).toContain(
    'now reads: `Another session is active. Close it first, or go on.`',
  );
});
