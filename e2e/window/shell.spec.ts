import { expect } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask } from '../support/app.ts';
import { tornTranscript } from './torn-transcript.ts';
import { test } from './ui.ts';

test('the window follows the worker through a restart, a crash and a failed start', async ({ ui, sandbox }) => {
  const { app, window, row } = ui;
  const prompt = async (text: string) => {
    await expect.poll(async () => (await ask(window, 'host.info', {})).worker.state).toBe('running');
    await ui.hook('UserPromptSubmit', { prompt: text });
    await expect(row(`Prompt ${text}`)).toBeVisible();
  };
  await prompt('Before');

  const started = app.evaluateHandle(() => new Promise((resolve) => process.once('worker', resolve)));
  await ui.menu('Restart worker');
  const thread = await started;
  await prompt('After a restart');

  await Promise.all([
    window.getByRole('alert').filter({ hasText: 'The worker crashed' }).waitFor(),
    thread.evaluate((worker) => worker.terminate()),
  ]);
  await prompt('After a crash');

  const settings = readFileSync(join(sandbox.data, 'settings.json'));
  sandbox.write('.cairn/settings.json', '{ "prot": 1 }');
  await ui.menu('Restart worker');
  await expect(window.getByRole('main')).toContainText(/The worker has stopped.*prot/);
  await ui.expectAccessible();
  sandbox.write('.cairn/settings.json', settings);
  await ui.button('Restart worker').click();
  await prompt('After a failed start');

  const { messages } = await ask(window, 'status', {});
  expect(messages.pending + messages.summarized).toBe(4);
  await expect(ui.radio(`Pending ${messages.pending}`)).toBeVisible();
});

test('long lists page in, and the keyboard reaches rows, commands and projects', async ({ ui, sandbox }) => {
  const { window, row, button } = ui;
  await ui.sample();
  for (let n = 1; n <= 9; n++) {
    const call = { tool_name: 'Bash', tool_use_id: `call${n}`, tool_input: { command: `make step${n}` } };
    await ui.hook('PostToolUse', { ...call, tool_response: `built ${n}` });
  }
  await row('4 more messages').click();
  await expect(ui.region('Message')).toContainText('built 4');
  await window.keyboard.press('ArrowDown');
  await expect(ui.region('Message')).toContainText('built 5');
  await window.keyboard.press('Escape');
  await expect(ui.region('Message')).toBeHidden();

  await button('Project: All projects').press('Enter');
  await expect(window.getByRole('option')).toHaveCount(3);
  await ui.expectAccessible();
  await window.keyboard.type('demo');
  await window.keyboard.press('Enter');
  await expect(ui.radio('Summarized 0')).toBeVisible();

  const projectId = (await ask(window, 'projects.list', {})).find(({ name }) => name === 'demo')!.id;
  const add = (n: number) =>
    ask(window, 'memories.add', { projectId, type: 'change', title: `Entry ${n}.`, narrative: `Text ${n}` });
  await Promise.all(Array.from({ length: 120 }, (_, index) => add(index + 1)));
  await ui.menu('Memory');
  await expect(row('Entry 120.')).toBeVisible();
  await expect(async () => {
    await window.getByRole('grid').press('End');
    await expect(row('Entry 1.')).toBeInViewport({ timeout: 500 });
  }).toPass();
  expect(await window.getByRole('row').count()).toBeLessThan(40);

  await window.keyboard.press('ControlOrMeta+k');
  await window.keyboard.type('entry 77');
  await expect(window.getByRole('option').first()).toContainText('Entry 77.');
  await ui.expectAccessible();
  await window.keyboard.press('Enter');
  await expect(ui.region('Memory')).toContainText('Text 77');
  await ui.menu('Command palette…');
  await window.getByRole('combobox', { name: 'Search memories and commands' }).fill('pause capture');
  await window.keyboard.press('Enter');
  await button('Resume capture').click();
  await expect.poll(() => ask(window, 'status', {})).toMatchObject({ capturePaused: false });

  await ui.pick(tornTranscript(sandbox, new Date().toISOString()));
  await ui.menu('Import history…');
  await button('Choose files…').click();
  await button('Import').click();
  await expect(window.getByRole('dialog')).toContainText(/Import finished.*1 failed/);
  await window.keyboard.press('Escape');
  await ui.go('Activity');
  await expect(button('Retry all')).toBeHidden();
  await button('Dismiss all').click();
  await expect(ui.radio('Failed 0')).toBeVisible();

  await window.reload();
  await expect(button('Project: demo')).toBeVisible();
});

test('every setting is checked, saved and in force at once', async ({ ui, sandbox }) => {
  const { window, button, radio } = ui;
  const enter = async (label: string, text: string) => {
    await window.getByRole('textbox', { name: label }).fill(text);
    await window.keyboard.press('Enter');
  };
  const toggle = (name: string) => window.getByRole('switch', { name }).click();
  await ui.menu('Settings…');

  await radio('Dark').click();
  await expect.poll(() => window.evaluate(`matchMedia('(prefers-color-scheme: dark)').matches`)).toBe(true);
  // Elsewhere a login item is the system's, and not in the sandbox.
  if (process.platform === 'linux') {
    await toggle('Start at login');
    await expect.poll(() => readdirSync(sandbox.home, { recursive: true }).join()).toContain('autostart/');
  }
  await enter('Port', '70000');
  await expect(window.getByRole('alert')).toHaveText('Must be at most 65535.');
  await ui.expectAccessible();

  await radio('Observer').click();
  await radio(/^OpenAI-compatible/).click();
  await enter('Base URL', 'not a url');
  await button('Use OpenAI-compatible').click();
  await expect(window.getByRole('alert')).toContainText('The base URL must be an address');
  await radio(/^Claude/).click();
  await window.getByLabel('API key', { exact: true }).fill('not a key');
  await button('Use Claude').click();
  await expect(window.getByRole('alert')).toContainText('A key has no spaces');
  await window.getByLabel('API key', { exact: true }).clear();
  await button('Use Claude').click();
  await window.getByLabel('Sign-in').selectOption('Whatever Claude Code uses');
  await expect(window.getByText('subject to Anthropic’s terms')).toBeVisible();
  await window.getByLabel('Sign-in').selectOption('An API key');
  await enter('Daily token cap', 'lots');
  await expect(window.getByRole('alert')).toHaveText('Enter a whole number.');
  await enter('Daily token cap', '3,000,000');
  await enter('Model', 'sonnet');
  await button('Test').click();
  await expect(window.getByText(/sonnet.* answered in/)).toBeVisible({ timeout: 60_000 });

  await radio('Capture').click();
  await toggle('Watch transcripts');
  await toggle('Redact secrets');
  await enter('Exclude a project', 'scratch-*');
  await expect(button('Remove scratch-*')).toBeVisible();
  await ui.pick(sandbox.project);
  await button('Choose…').click();
  await expect(button(`Remove ${sandbox.project}`)).toBeVisible();
  await button('Remove scratch-*').click();
  await ui.hook('UserPromptSubmit', { prompt: 'Kept out' });
  expect((await ask(window, 'status', {})).messages.pending).toBe(0);

  await radio('Recall').click();
  await expect(button('Download and turn on')).toBeVisible();
  await toggle('On a prompt');
  await enter('Tokens at the start', '900');
  await enter('Model folder', join(sandbox.home, 'no model here'));
  await expect(window.getByRole('alert').filter({ hasText: 'Semantic search is broken' })).toBeVisible();
  await ui.expectAccessible();
  await button('Turn off').click();
  await expect(window.getByRole('alert')).toHaveCount(0);

  await radio('Data').click();
  await enter('Days to keep raw output', '30');
  await radio('Diagnostics').click();
  await ui.app.evaluate(({ shell }) => {
    shell.openPath = async (path) => `Opened ${path}`;
  });
  await button('Show logs').click();
  await expect(window.getByText(`Opened ${join(sandbox.data, 'logs')}`).first()).toBeVisible();
  await window.getByLabel('Log level').selectOption('Errors');
  await expect(ui.region('Diagnostics')).toContainText(/Plugin.*cairn connect/, { timeout: 60_000 });
  await ui.expectAccessible();

  expect(JSON.parse(readFileSync(join(sandbox.data, 'settings.json'), 'utf8'))).toMatchObject({
    port: 0,
    app: { theme: 'dark' },
    observer: { kind: 'claude', model: 'sonnet' },
    budget: { dailyTokens: 3_000_000 },
    watchTranscripts: false,
    redactSecrets: false,
    excludedProjects: [sandbox.project],
    recall: { onPrompt: false, startTokens: 900 },
    search: { semantic: false },
    retention: { rawDays: 30 },
    logLevel: 'error',
  });
});
