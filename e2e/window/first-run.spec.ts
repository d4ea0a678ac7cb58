import { expect } from '@playwright/test';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ask } from '../support/app.ts';
import { FIXTURES } from '../support/sandbox.ts';
import { test } from './ui.ts';

test.use({ settings: { app: { onboarded: false }, watchTranscripts: false } });

test('first run connects, explains the observers, imports history and lands in Memory', async ({ ui, sandbox }) => {
  const { window, button } = ui;
  cpSync(join(FIXTURES, 'claude-code/transcripts'), join(sandbox.home, '.claude/projects'), { recursive: true });
  sandbox.write('.claude/settings.json', JSON.stringify({ enabledPlugins: { 'claude-mem@thedotmack': true } }));

  await button('Connect').click();
  await expect(window.getByText('Connected', { exact: true })).toBeVisible({ timeout: 60_000 });
  await expect(window.getByRole('alert')).toContainText('claude-mem is still on');
  await ui.expectAccessible();

  await button('Continue').click();
  await expect(window.getByText(/tokens a turn/)).toBeVisible();
  await expect(button('Download and turn on')).toBeVisible();
  await ui.radio(/^Claude Sends prompts.* to Anthropic/).click();
  await expect(window.getByText(/2M tokens a day, about \$\d/)).toBeVisible();
  await ui.expectAccessible();

  await button('Use Claude and continue').click();
  await expect(window.getByText('Found 4 transcripts')).toBeVisible();
  await button('Import').click();
  await expect(window.getByRole('grid', { name: 'Memories' }).getByRole('row').first()).toBeVisible();
  expect(await ask(window, 'settings.get', {})).toMatchObject({
    app: { onboarded: true },
    observer: { kind: 'claude' },
  });
  expect(sandbox.model.requests).toEqual([]);

  await ui.go('Settings');
  await button('Disconnect').click();
  await expect(button('Connect an agent')).toBeVisible({ timeout: 60_000 });
});

test('first run can be skipped, each view says that it is empty, and the sample fills them', async ({ ui }) => {
  await ui.button('Skip setup').click();
  const empties = {
    Memory: 'No memories yet',
    Conversations: 'No conversations yet',
    Graph: 'Nothing to draw',
    Usage: 'No model was called in this period',
    Activity: 'Nothing captured yet',
  };
  for (const [view, name] of Object.entries(empties)) {
    await ui.go(view);
    await expect(ui.window.getByRole('heading', { name })).toBeVisible();
  }
  await ui.expectAccessible();

  await ui.button('Try a sample').click();
  await expect(ui.radio('Summarized 8')).toBeVisible();
});

test('first run stays on its step when an agent works meanwhile', async ({ ui }) => {
  await ui.button('Continue').click();
  await ui.hook('UserPromptSubmit', { prompt: 'Rename the parser' });
  await expect(ui.window.getByRole('navigation')).toContainText('1 pending');
  await expect(ui.window.getByRole('heading', { name: 'Choose who writes the memories' })).toBeVisible();
  await ui.button('Skip setup').click();
  await expect(ui.region('Recent work')).toBeVisible();
});
