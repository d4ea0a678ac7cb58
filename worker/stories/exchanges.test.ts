import { expect, test } from 'vitest';
import { testRecall } from '../../e2e/support/test-recall.ts';

async function told(prompt: string, reply: string) {
  const { work, ask } = await testRecall();
  await work({ prompt, calls: [{ edit: 'upload.ts' }], reply });
  const { projects } = await ask('recap', {});
  return projects[0]!.branches[0]!.conversations[0]!.lines[0]!.text;
}

const CAUSE = 'When a customer uploads a scanned invoice after midnight, the receipt was filed under the day before';
const MEND = 'Reads `zoneOf(account)` in `fileReceipt()` for `Receipt.day`';

test.each([
  `### The Bug\n${CAUSE}.\n\n### The Fix\n1. ${MEND}\n2. Tests for \`zoneOf()\` and \`Receipt.day\``,
  `## Midnight uploads\n**Problem:** ${CAUSE}.\n\n**Solution:** ${MEND}.`,
])('what was wrong is told with what was done about it: %j', async (reply) => {
  expect(await told('Go ahead', reply)).toMatch(/filed under the day before → Reads `zoneOf\(account\)`/);
});

test("a reply's opening heading says more than the name of a changed file", async () => {
  const reply = '## Streaming Checksum Comparison\n```ts\ncompare(hashA, hashB);\n```';
  expect(await told('Large uploads are slow because every scanned invoice is read twice', reply)).toContain(
    'Streaming Checksum Comparison',
  );
});
