// Takes docs/screenshot.png on made-up data: `npm run build && npx tsx scripts/on-display.ts --import tsx e2e/window/screenshot.ts`
import { join } from 'node:path';
import type { MemoryType } from '../../worker/contract/memory.ts';
import { ask, launchApp } from '../support/app.ts';
import { observerReply } from '../support/mock-model.ts';
import { createSandbox, REPOSITORY } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const FIX = `<observation type="bugfix">
  <title>Cart totals were a cent off because prices were added as floats</title>
  <narrative>\`total()\` summed floating-point dollars, so rounding errors built up with each item. It now rounds every price to whole cents, adds those, and divides once at the end.</narrative>
  <facts>
    <fact>Three items at 19.99 came to 59.969999999999999</fact>
    <fact>\`npm test -- cart\` covers it, and passes</fact>
    <fact>src/invoice/tax.ts multiplies prices the same way, and is not fixed yet</fact>
  </facts>
  <concepts><concept>money</concept><concept>rounding</concept><concept>cart</concept></concepts>
  <files><file>src/cart/total.ts</file></files>
</observation>`;

const MEMORIES: [MemoryType, string, string][] = [
  ['feature', 'Guests can check out without an account', 'The order is claimed later by its email address.'],
  ['refactor', 'Shipping rates moved behind one Carrier interface', 'Each carrier had its own copy of the retry loop.'],
  ['discovery', 'The search index lags the catalogue by a minute', 'It is rebuilt from the outbox, not on write.'],
  ['gotcha', 'Mocking the clock hangs the payment client', 'Its retries sleep on real timers. Inject the delay.'],
  ['decision', 'Stock is reserved at checkout, not in the cart', 'Abandoned carts were holding a third of the stock.'],
  ['bugfix', 'Refund webhooks were applied twice', 'The provider resends them. The event id is now a unique key.'],
  ['preference', 'Ask before adding a dependency', 'The standard library comes first.'],
  ['change', 'Coupons expire at midnight in the shop’s time zone', 'They used to expire at midnight UTC.'],
  ['gotcha', 'Tests that share the database fail in parallel', 'Give each worker its own schema.'],
  ['discovery', 'Yen prices have no minor unit', 'Take the exponent from the currency. It is not always two.'],
  [
    'decision',
    'Orders use Postgres advisory locks, not Redis',
    'One store fewer, and the lock ends with its transaction.',
  ],
];

const sandbox = await createSandbox({ observer: { kind: 'claude' }, app: { onboarded: true, theme: 'light' } });
try {
  sandbox.model.respond = (request) => {
    if (request.task?.kind === 'summarize') return '<skip_summary reason="shown as an observation"/>';
    if (request.task?.kind !== 'extract') return observerReply(request);
    return request.task.text.includes('Math.round') ? FIX : '<skip_observation reason="known"/>';
  };
  const { window } = await launchApp(sandbox);
  await ask(window, 'plugin.connect', {});
  await ask(window, 'sample.add', {});
  await until('the sample is summarized', async () => (await ask(window, 'status', {})).messages.pending === 0);
  const projectId = (await ask(window, 'projects.list', {}))[0]?.id ?? 0;
  for (const [type, title, narrative] of MEMORIES)
    await ask(window, 'memories.add', { projectId, type, title, narrative });

  await window.setViewportSize({ width: 1440, height: 850 });
  await window.getByRole('button', { name: 'Project: All projects' }).click();
  await window.getByRole('option', { name: 'cairn-sample-shop' }).click();
  await window.getByRole('navigation').getByRole('button', { name: 'Memory' }).click();
  await window.getByRole('row', { name: 'Cart totals were' }).click();
  await window.getByText('Math.round').waitFor();
  await window.screenshot({ path: join(REPOSITORY, 'docs/screenshot.png') });
} finally {
  await sandbox.close();
}
