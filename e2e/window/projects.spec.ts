import { expect } from '@playwright/test';
import { join } from 'node:path';
import { cairn } from '../support/cairn.ts';
import { test } from './ui.ts';

test('projects are renamed and merged in Settings and in the terminal', async ({ ui, sandbox }) => {
  const { window, button } = ui;
  for (const name of ['shop', 'shop-old', 'shop-older']) {
    const conversation = { session_id: name, cwd: join(sandbox.home, name) };
    await ui.hook('UserPromptSubmit', { ...conversation, prompt: `Never deploy ${name} on Fridays.` });
  }
  await button('Project: All projects').click();
  await window.getByRole('option', { name: 'shop-old 1', exact: true }).click();
  await ui.go('Settings');
  await ui.radio('Data').click();

  await button('Rename shop').click();
  await window.getByRole('textbox', { name: 'Name' }).fill('shop-old');
  await window.keyboard.press('Enter');
  await expect(window.getByRole('alert')).toContainText('merge the two');
  await ui.expectAccessible();
  await window.getByRole('textbox', { name: 'Name' }).fill('Storefront');
  await button('Rename').click();

  await button('Merge shop-old').click();
  await expect(button('Merge for good')).toBeDisabled();
  await window.getByRole('combobox', { name: 'Merge into' }).selectOption('1');
  await ui.expectAccessible();
  await button('Merge for good').click();
  await expect(button('Project: Storefront')).toBeVisible();
  await expect(button('Rename shop-old')).toBeHidden();

  const merge = ['projects', 'merge', '../shop-older', 'storefront'];
  expect(await cairn(sandbox, merge)).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(await cairn(sandbox, [...merge, '--yes'])).toMatchObject({ code: 0 });
  expect(await cairn(sandbox, ['projects', 'rename', '#1', 'Shop', '--json'])).toMatchObject({
    stdout: '{"id":1,"name":"Shop"}\n',
  });
  await expect(button('Project: Shop')).toBeVisible();
  const { stdout } = await cairn(sandbox, ['projects']);
  expect(stdout.replaceAll(sandbox.home, '~')).toBe('Shop  #1 · 3 memories\n  ~/shop\n  ~/shop-old\n  ~/shop-older\n');
});
