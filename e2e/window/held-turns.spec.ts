import { expect } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask } from '../support/app.ts';
import { filesHolding } from '../support/files-holding.ts';
import { Talk } from '../support/talk.ts';
import { test } from './ui.ts';

test.use({ view: 'Home', settings: { watchTranscripts: false } });

test('a banner tells of turns that are held out, and each conversation is taken in or kept out', async ({
  ui,
  sandbox,
}) => {
  const { window, button } = ui;
  await ask(window, 'plugin.connect', {});
  for (const project of ['shop', 'diary']) {
    const talk = Object.assign(new Talk(), { cwd: `${sandbox.home}/${project}`, at: Date.now() - 1000 });
    sandbox.write(talk.path, talk.prompt(`Words of the ${project}`));
    // File times are coarser than the clock.
    await sleep(20);
    sandbox.write(`${project}/.claude/settings.local.json`, '{}');
  }
  await ask(window, 'imports.start', { paths: [] });
  await expect(window.getByRole('alert')).toContainText('2 turns are held out.');

  await button('Decide…').click();
  const row = (project: string) => window.getByRole('dialog').getByRole('listitem').filter({ hasText: project });
  await expect(row('shop')).toContainText('1 turn from');
  await ui.expectAccessible();
  await row('diary').getByRole('button', { name: 'Keep out' }).click();
  await expect(row('diary')).toBeHidden();
  await button('Take in').click();
  await expect(window.getByRole('dialog')).toBeHidden();
  await expect(window.getByText('held out')).toBeHidden();
  expect(filesHolding(sandbox.data, 'Words of the shop')).not.toEqual([]);
  expect(filesHolding(sandbox.data, 'Words of the diary')).toEqual([]);
});
