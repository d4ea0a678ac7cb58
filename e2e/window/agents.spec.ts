import { expect } from '@playwright/test';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { FIXTURES } from '../support/sandbox.ts';
import { test } from './ui.ts';

test('Settings lists the agents that were found, and Conversations names the one that did the work', async ({
  ui,
  sandbox,
}) => {
  const { window } = ui;
  for (const file of ['.codex/config.toml', '.copilot/config.json', '.cursor/argv.json']) sandbox.write(file, '');
  sandbox.write('.cursor/hooks.json', '{');
  const agent = (title: string) => window.locator('.field').filter({ has: window.getByText(title, { exact: true }) });
  const choose = (title: string, name: string) => agent(title).getByRole('button', { name, exact: true }).click();
  await ui.go('Settings');
  await expect(agent('Codex')).toContainText('Captured from its history');
  await expect(agent('Copilot CLI')).toContainText('Not captured until you connect it');
  await expect(agent('Cursor').getByRole('alert')).toContainText(
    'hooks.json cannot be changed: line 1 is not valid JSON',
  );
  await expect(agent('Not found')).toContainText('Gemini CLI and OpenCode');

  await choose('Codex', 'Connect');
  await expect(agent('Codex')).toContainText(/approve Cairn’s hooks.*Awaiting approval/);
  await choose('Copilot CLI', 'Connect');
  await expect(agent('Copilot CLI')).toContainText(/Not heard from yet.*Connected/);
  await ui.expectAccessible();

  cpSync(join(FIXTURES, 'copilot/session-state'), join(sandbox.home, '.copilot/session-state'), { recursive: true });
  await ui.go('Conversations');
  await expect(ui.row(/Fix add\(\)/)).toContainText('Copilot CLI');
  await ui.go('Settings');
  await expect(agent('Copilot CLI')).toContainText('Last heard from');
  await choose('Copilot CLI', 'Disconnect');
  await expect(agent('Copilot CLI')).toContainText('nothing is captured');
});
