import { expect } from '@playwright/test';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { outsideSite } from '../support/outside-site.ts';
import { ask } from '../support/app.ts';
import { filesHolding } from '../support/files-holding.ts';
import { postHook } from '../support/hook.ts';
import { test } from './ui.ts';

test('memories are searched, filtered and traced to their evidence, graph and conversation', async ({
  ui,
  sandbox,
}) => {
  const { window, button, row, region } = ui;
  await ui.sample();
  await window.keyboard.press('/');
  await expect(window.getByRole('searchbox')).toBeFocused();
  await window.keyboard.type('floating-point round');
  await expect(window.locator('mark').first()).toBeVisible();
  await expect(window.getByText(/\d+ results? · all words/)).toBeVisible();

  await window.getByLabel('Type').selectOption('Preference');
  await expect(row(/^Summary/)).toHaveCount(0);
  await window.getByLabel('Type').selectOption('Any type');
  await row(/^Summary/).click();
  await expect(region('Memory').locator('.added').first()).toContainText('Math.round(item.price * 100)');
  await region('Memory')
    .getByRole('button', { name: /npm test -- cart error/ })
    .click();
  await expect(region('Memory')).toContainText('FAIL src/cart/total.test.ts');
  await ui.expectAccessible();
  await window.emulateMedia({ colorScheme: 'dark' });
  await ui.expectAccessible();

  await window.getByLabel('Kind').selectOption('Evidence');
  await window.getByRole('searchbox').fill('AssertionError');
  await expect(region('Message')).toContainText('expected 59.96');
  await window.getByRole('searchbox').fill('zeppelin');
  await button('Clear search and filters').click();

  await row(/^Summary/).click();
  await button('Show in graph').click();
  await button('Find a file or concept').click();
  await window.keyboard.type('total.ts');
  await window.getByRole('option', { name: 'src/cart/total.ts' }).click();
  await expect(region('In focus')).toContainText(/File in cairn-sample-shop.*What is known/);
  const [project] = await ask(window, 'projects.list', {});
  const draft = {
    type: 'decision',
    title: 'Round once',
    narrative: 'At the end.',
    files: ['src/cart/total.ts'],
  } as const;
  await ask(window, 'memories.add', { ...draft, files: [...draft.files], projectId: project!.id });
  await expect(button('memory: Round once')).toBeVisible();
  await ui.expectAccessible();

  await button(/^source: Cart totals/).click();
  await button('Back').click();
  await button('List its memories').click();
  await expect(row(/^Preference/)).toHaveCount(0);
  await button('Remove the filter src/cart/total.ts').click();
  await row(/^Preference/).click();
  await region('Memory')
    .getByRole('button', { name: /^Cart totals are/ })
    .click();
  await expect(window.getByRole('list', { name: 'Timeline' })).toContainText(
    /Cart totals.*4 tool calls.*Summary.*From now on/s,
  );

  const exported = join(sandbox.home, 'memories.md');
  await ui.pick(exported);
  await ui.menu('Export…');
  await ui.radio('Markdown').click();
  await button('Save as…').click();
  await expect(window.getByText(/^Exported \d+ memories/)).toBeVisible();
  expect(readFileSync(exported, 'utf8')).toContain('Round once');

  await button('Project: All projects').click();
  await window.getByRole('option', { name: /shop/ }).first().click();
  await ui.menu('Export…');
  await ui.radio('To share').click();
  await button('Save as…').click();
  await expect.poll(() => readFileSync(exported, 'utf8')).toContain('# Memories of cairn-sample-shop');
  expect(readFileSync(exported, 'utf8')).not.toContain('From now on');
});

test('a memory is added, edited, pinned, recalled with a receipt, deleted, restored and forgotten', async ({
  ui,
  sandbox,
}) => {
  const { app, window, button, row, region } = ui;
  const file = sandbox.write('demo/deploy.sh', 'exit 0');
  await ui.hook('UserPromptSubmit', { prompt: 'Look at the okapi deploy' });
  await ui.menu('New memory…');
  await window.getByLabel('Title').fill(' ');
  await window.getByLabel('Narrative').fill('The quokka cluster is **frozen** then.');
  await window.getByLabel('Files').fill('deploy.sh');
  await button('Save').click();
  await expect(window.getByRole('dialog').getByRole('alert')).toContainText('title');
  await ui.expectAccessible();
  await window.getByLabel('Title').fill('Never deploy on Fridays');
  await window.keyboard.press('Enter');
  await expect(region('Memory').getByRole('strong')).toHaveText('frozen');

  await button('Edit').click();
  await window.getByLabel('Title').fill('Never deploy on Mondays');
  await ui.menu('New memory…');
  await button('Save').click();
  await expect(row('Never deploy on Mondays')).toBeVisible();
  rmSync(file);
  await button('Pin').click();
  await window.getByLabel('Kind').selectOption('Pinned');
  await expect(row(/Never deploy on Mondays Pinned/)).toBeVisible();
  await expect(region('Memory')).toContainText('1 file is gone');

  await ui.hook('SessionStart', { source: 'startup' });
  await ui.go('Conversations');
  await button(/^Told the agent at the start/).click();
  await expect(region('Conversation')).toContainText(/<cairn-context>.*Never deploy on Mondays/s);
  await ui.expectAccessible();
  await button('Copy resume command').click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toMatch(/claude --resume '?one/);
  await button('Preview recall').click();
  await window.getByRole('dialog').getByRole('button', { name: 'Never deploy on Mondays' }).click();

  await window.getByRole('grid').press('Delete');
  await expect(row('Never deploy on Mondays')).toBeHidden();
  await button('Undo').click();
  await expect(row('Never deploy on Mondays')).toBeVisible();

  const forget = async (canary: string, open: () => Promise<void>) => {
    expect(filesHolding(sandbox.data, canary)).not.toEqual([]);
    await open();
    await button('Forget for good').click();
    await expect(window.getByRole('dialog')).toBeHidden();
    expect(filesHolding(sandbox.data, canary)).toEqual([]);
  };
  await forget('quokka', () => ui.choose('Memory actions', 'Forget…'));
  await ui.go('Conversations');
  await forget('okapi', () => ui.choose('Conversation actions', 'Forget…'));
  await ui.sample();
  await ui.go('Settings');
  await ui.radio('Data').click();
  await forget('floating-point', () => button('Forget cairn-sample-shop').click());
});

test('captured HTML, scripts and images stay text, and only web links open, outside', async ({ ui, sandbox }) => {
  const { app, window } = ui;
  const { url, connections } = await outsideSite(sandbox);
  const html = `<img src="${url}a" onerror="document.title='ran'"><script>document.title='ran'</script>`;
  const text = `${html}\n\n![chart](${url}b) [the docs](${url}docs) [script](javascript:void(0)) [local](file:///notes.md)`;

  await ui.hook('UserPromptSubmit', { prompt: text });
  const [project] = await ask(window, 'projects.list', {});
  const draft = { title: html, narrative: text, facts: [html], files: [html], concepts: [html] };
  await ask(window, 'memories.add', { ...draft, type: 'gotcha', projectId: project!.id });
  for (const view of ['Activity', 'Conversations', 'Graph', 'Memory']) {
    await ui.go(view);
    await expect(window.getByRole('main')).toContainText('<img src=');
    await expect(window.locator('body').locator('img, script, iframe, a')).toHaveCount(0);
  }

  await expect(ui.region('Memory')).toContainText('[image: chart] the docs script local');
  await expect(ui.button(/^(script|local)$/)).toHaveCount(0);
  await ui.button('the docs').click();
  await expect.poll(() => app.evaluate(() => desktop.links)).toEqual([`${url}docs`]);
  expect([await window.title(), connections()]).toEqual(['Cairn', 0]);

  await ask(window, 'memories.add', {
    type: 'gotcha',
    title: 'A ruler',
    narrative: '> '.repeat(5000),
    projectId: project!.id,
  });
  await ui.row('A ruler').click();
  await expect(ui.region('Memory')).toContainText('> > > >');
});

test("a summary's next steps are edited, and a rule is made to hold everywhere", async ({ ui, sandbox }) => {
  const { window, button, row, region } = ui;
  await ui.sample();
  await ui.go('Memory');
  await row(/^Summary/).click();
  await button('Edit').click();
  await window.getByRole('dialog').getByLabel('Next steps').fill('Tell the accountants');
  await button('Save').click();
  await expect(region('Memory')).toContainText('Tell the accountants');

  await row(/^Preference/).click();
  await button('Edit').click();
  await window.getByLabel('holds in every project').check();
  await ui.expectAccessible();
  await button('Save').click();
  await expect.poll(() => postHook(sandbox, { hook_event_name: 'SessionStart' })).toContain('integer cents');
});
