import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask } from '../support/app.ts';
import { cairn } from '../support/cairn.ts';
import { createSandbox } from '../support/sandbox.ts';
import { test } from './ui.ts';

test.use({ view: 'Memory', settings: { watchTranscripts: false } });

test('selected rows are shared under a name, without the rule among them', async ({ ui, sandbox }) => {
  const { window, button, row } = ui;
  sandbox.write('.gitconfig', '[user]\nname = Dev One\n');
  await ui.hook('UserPromptSubmit', { prompt: 'Look at the queue' });
  const projectId = await ask(window, 'projects.find', { project: 'demo' });
  const TYPES = { 'Queue in Redis': 'decision', 'Locks expire': 'gotcha', 'Never on Mondays': 'preference' } as const;
  for (const [title, type] of Object.entries(TYPES))
    await ask(window, 'memories.add', { projectId, type, title, narrative: `${title}.` });
  await row(/Queue in Redis/).click();
  await row(/Never on Mondays/).click({ modifiers: ['ControlOrMeta'] });
  await button('Share…').click();
  await expect(window.getByLabel('Signed by')).toHaveValue('Dev One');
  await window.getByLabel('Signed by').fill('Dev Two');
  await ui.expectAccessible();
  const path = join(sandbox.home, 'shared.md');
  await ui.pick(path);
  await button('Save as…').click();
  await expect(
    window.getByText(/Exported 1 memory .* Left out \(a personal rule or preference\): #3/).first(),
  ).toBeVisible();
  expect(readFileSync(path, 'utf8')).toMatch(/Dev Two[^]*## Queue in Redis/);
  expect(readFileSync(path, 'utf8')).not.toMatch(/Mondays|Locks/);

  await row(/Locks expire/).click();
  await ui.choose('Memory actions', 'Share…');
  await button('Save as…').click();
  await expect.poll(() => readFileSync(path, 'utf8')).toContain('## Locks expire');
});

test('an import names a conflict, in the terminal and in the window', async ({ ui, sandbox }) => {
  const { window } = ui;
  const other = await createSandbox({ watchTranscripts: false });
  sandbox.defer(() => other.close());
  await ui.hook('UserPromptSubmit', { prompt: 'Look at the queue' });
  const [here, there] = [join(sandbox.home, 'here.jsonl'), join(sandbox.home, 'there.jsonl')];
  await cairn(sandbox, ['add', 'Use npm', '--project', 'demo']);
  await cairn(sandbox, ['export', here]);
  await cairn(other, ['import', here]);
  await cairn(sandbox, ['edit', '1', '--title', 'Use yarn']);
  await cairn(other, ['edit', '1', '--title', 'Use pnpm']);
  await cairn(sandbox, ['export', here, '--force']);
  expect((await cairn(other, ['import', here])).stdout).toMatch(
    /1 memory was edited on both machines.*\n {2}#2 Use yarn/,
  );

  await cairn(other, ['export', there]);
  await ui.go('Home');
  await ask(window, 'imports.start', { paths: [there] });
  await expect(window.getByText('1 memory was edited on both machines.')).toBeVisible();
  await expect(window.getByText(/0 of 0 messages/)).toBeHidden();
  await ui.button('Use yarn').click();
  await expect(ui.region('Memory')).toContainText('This is the earlier edit');
});
