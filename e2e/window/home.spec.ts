import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ask } from '../support/app.ts';
import { mcpClient } from '../support/mcp.ts';
import { test } from './ui.ts';

test.use({ view: 'Home', settings: { watchTranscripts: false } });

test('the window opens on recent work, rules and what was saved, and tells why a file is as it is', async ({
  ui,
  sandbox,
}) => {
  const { app, window, button, region } = ui;
  await expect(window.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
  await ui.sample();
  await expect(region('Recent work')).toContainText('cairn-sample-shop');
  await button('Copy').click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^# Recap of .*## cairn-sample-shop/s);

  await ui.hook('UserPromptSubmit', { prompt: 'Look at the queue' });
  const projectId = await ask(window, 'projects.find', { project: 'demo' });
  await ask(window, 'memories.add', {
    projectId,
    type: 'preference',
    title: 'Never deploy on Mondays',
    narrative: 'Never.',
  });
  const agent = await mcpClient(sandbox);
  for (const title of ['The queue is in Redis', 'The queue drops duplicates', 'Workers share one lock'])
    await agent.call('remember', { project: 'demo', type: 'decision', title, narrative: `${title}.` });
  await expect(region('Rules in force')).toContainText('Never deploy on Mondays');
  await expect(region('Saved lately').getByRole('button', { name: /^Keep/ })).toHaveCount(3);
  await ui.expectAccessible();

  await button('Keep: Workers share one lock').dblclick();
  await button('Retire: The queue is in Redis').click();
  await expect(region('Saved lately')).not.toContainText('Redis');
  await expect(region('Home')).toBeFocused();
  expect((await ask(window, 'memories.list', { standing: 'retired' })).items).toMatchObject([
    { title: 'The queue is in Redis' },
  ]);
  await button('Undo').click();
  await expect(region('Saved lately')).toContainText('Redis');

  expect((await ask(window, 'memories.overview', {})).saved).toHaveLength(2);
  await ui.go('Usage');
  await window.reload();
  await expect(region('Saved lately')).toContainText('drops duplicates');
  await expect(region('Saved lately')).not.toContainText('one lock');

  await button('Why is a file like this?').click();
  await window.getByRole('searchbox', { name: 'File' }).fill('total.ts');
  await button(/^src\/cart\/total.ts/).click();
  await expect(window.getByRole('dialog')).toContainText(/Asked: .*Outcome: /);
  await ui.expectAccessible();
  await button(/Asked: /)
    .first()
    .click();
  await expect(region('Memory')).toContainText('src/cart/total.ts');
  await button('Why is src/cart/total.ts like this?').click();
  await expect(window.getByRole('dialog')).toContainText('Outcome: ');
});

test('after a break Home shows the last work, and a failure leads to its messages', async ({ ui, sandbox }) => {
  const { window, region } = ui;
  const line = { sessionId: 'old', cwd: sandbox.project, timestamp: '2024-03-05T12:00:00Z' };
  const lines = [
    {
      ...line,
      type: 'user',
      uuid: 'u1',
      message: { role: 'user', content: 'Explain how the ledger rounds its totals' },
    },
    {
      ...line,
      type: 'assistant',
      uuid: 'a1',
      parentUuid: 'u1',
      message: {
        role: 'assistant',
        stop_reason: 'end_turn',
        content: [{ type: 'text', text: 'It rounds half to even.' }],
      },
    },
  ];
  const path = sandbox.write(
    'old/old.jsonl',
    `${lines.map((entry) => JSON.stringify(entry)).join('\n')}\n{"type":"assist\n`,
  );
  await ask(window, 'imports.start', { paths: [path] });
  await expect(region('Recent work')).toContainText(/your last work, up to Mar \d, 2024.*ledger/);

  await region('Failures').getByRole('button', { name: /×1/ }).click();
  await expect(ui.radio('Failed 1')).toBeChecked();
});

test('a busy week is told whole, after its latest turns', async ({ ui, sandbox }) => {
  const { window, region } = ui;
  const turn = (folder: string, minutesAgo: number): string[] => {
    const timestamp = new Date(Date.now() - minutesAgo * 60_000).toISOString();
    const line = { sessionId: folder, cwd: join(sandbox.home, folder), timestamp };
    const content = [{ type: 'text', text: `Step ${minutesAgo} rounds half to even.` }];
    return [
      {
        ...line,
        type: 'user',
        uuid: `u${minutesAgo}`,
        message: { role: 'user', content: `Explain step ${minutesAgo}` },
      },
      {
        ...line,
        type: 'assistant',
        uuid: `a${minutesAgo}`,
        message: { role: 'assistant', stop_reason: 'end_turn', content },
      },
    ].map((entry) => `${JSON.stringify(entry)}\n`);
  };
  const busy = Array.from({ length: 120 }, (_, index) => turn('ledger', 200 - index));
  const paths = [
    sandbox.write('old/archive.jsonl', turn('archive', 300).join('')),
    sandbox.write('old/ledger.jsonl', busy.flat().join('')),
  ];
  await ask(window, 'imports.start', { paths });
  await expect.poll(async () => (await ask(window, 'status', {})).memories).toBe(121);

  await window.addInitScript(`new MutationObserver(() => {
    globalThis.firstRecap ??= document.querySelector('.report')?.parentElement.textContent;
  }).observe(document, { subtree: true, childList: true })`);
  await window.reload();
  await expect(region('Recent work')).toContainText(/Copy.*ledger.*archive/);
  await expect(region('Recent work')).not.toContainText('Reading earlier work');
  expect(await window.evaluate('firstRecap')).toMatch(/Reading earlier work….*ledger(?!.*archive)/);
});
