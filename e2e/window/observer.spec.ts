import { expect, type Page } from '@playwright/test';
import { ask } from '../support/app.ts';
import { never, observerReply, say } from '../support/mock-model.ts';
import { test } from './ui.ts';

const settingsOf = (window: Page) => ask(window, 'settings.get', {});

test('arrowing across the observers sends nothing, and a change is confirmed with what it will send', async ({
  ui,
  sandbox,
}) => {
  const { window, button, radio } = ui;
  await ask(window, 'settings.update', { patch: { observer: { kind: 'openai', model: 'small' } } });
  await ui.hook('UserPromptSubmit', { prompt: 'Speed up the build' });
  await ui.hook('SessionEnd');
  await button('Change observer').click();

  await radio(/^OpenAI-compatible/).focus();
  for (const name of [/^Claude/, /^Local/, /^OpenAI/, /^Claude/]) {
    await window.keyboard.press('ArrowLeft', { delay: 50 });
    await expect(radio(name)).toBeChecked();
  }
  await expect(window.getByText(/up to \d waiting messages? will be sent to Anthropic/)).toBeVisible();
  await ui.expectAccessible();
  expect((await settingsOf(window)).observer).toMatchObject({ kind: 'openai', model: 'small' });
  expect(sandbox.model.requests).toEqual([]);

  await button('Use Claude').click();
  await expect(radio(/^Claude.*In use/)).toBeChecked();
  await expect.poll(async () => (await ask(window, 'status', {})).messages.pending, { timeout: 60_000 }).toBe(0);
  expect(sandbox.model.requests[0]?.body.model).toContain('haiku');
  await radio(/^OpenAI-compatible/).click();
  await expect(window.getByLabel('Model')).toHaveValue('small');
});

test('a test takes what is in the form, can be cancelled, and its result goes with the next change', async ({
  ui,
  sandbox,
}) => {
  const { window, button, radio } = ui;
  const { model } = sandbox;
  await ui.menu('Settings…');
  await radio('Observer').click();
  await radio(/^OpenAI-compatible/).click();
  await window.getByLabel('Base URL').fill(`${model.url}/v1`);
  await window.getByLabel('Model').fill('typed');
  await window.getByLabel('API key').fill('typed-dummy-key');

  model.respond = never;
  for (const end of [() => button('Cancel test').click(), () => window.getByLabel('Model').fill('retyped')]) {
    await button('Test').click();
    await expect.poll(() => model.requests.at(-1)?.open).toBe(true);
    await end();
    await expect.poll(() => model.requests.at(-1)?.open).toBe(false);
  }

  model.respond = () => ({ status: 502, raw: '<html><body><h1>502 Bad Gateway</h1><hr>nginx</body></html>' });
  await button('Test').click();
  await expect(window.getByRole('alert')).toHaveText(`${new URL(model.url).host}: 502 Bad Gateway`);

  model.respond = (request) => observerReply(request);
  await button('Test').click();
  await expect(window.getByText('retyped answered in')).toBeVisible();
  expect(model.requests.at(-1)?.headers.authorization).toBe('Bearer typed-dummy-key');
  await window.getByLabel('Model').fill('another');
  await expect(window.getByText('answered in')).toBeHidden();
  expect((await settingsOf(window)).observer.kind).toBe('local');
});

test('typed text outlasts a change of view, Esc and the closing of the window', async ({ ui }) => {
  const { app, window, button, radio } = ui;
  await ui.sample();
  await ui.menu('New memory…');
  await window.getByLabel('Title').fill('Half a thought');
  await window.keyboard.press('Escape');
  await button('Keep editing').click();
  await expect(window.getByLabel('Title')).toHaveValue('Half a thought');
  await window.keyboard.press('Escape');
  await button('Discard').click();

  await ui.menu('Settings…');
  await radio('Observer').click();
  await radio(/^OpenAI-compatible/).click();
  await window.getByLabel('Model').fill('half-typed');
  await window.getByLabel('Daily token cap').fill('10000');
  await ui.menu('Usage');
  await expect.poll(async () => (await settingsOf(window)).budget.dailyTokens).toBe(10_000);
  await ui.menu('Settings…');
  await window.getByLabel('Daily token cap').fill('lots');
  await ui.menu('Usage');
  await expect(window.getByText('Daily token cap was not saved. Enter a whole number.').first()).toBeVisible();

  await ui.menu('Settings…');
  await window.getByLabel('Daily token cap').fill('20000');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  await expect.poll(() => window.isClosed()).toBe(true);
  const [reopened] = await Promise.all([app.waitForEvent('window'), ui.menu('Settings…')]);
  await reopened.getByRole('radio', { name: 'Observer' }).click();
  await expect(reopened.getByLabel('Daily token cap')).toHaveValue('20000');
  await reopened.getByRole('radio', { name: /^OpenAI-compatible/ }).click();
  await expect(reopened.getByLabel('Model')).toHaveValue('half-typed');
});

test('at a small cap, the window says what holds the room, and Raise cap takes a step of that size', async ({
  ui,
  sandbox,
}) => {
  const { window, button } = ui;
  sandbox.model.respond = (request) => ({ content: [say(observerReply(request))], usage: { prompt_tokens: 5375 } });
  const observer = { kind: 'openai', baseUrl: `${sandbox.model.url}/v1`, model: 'gpt-4o' } as const;
  await ask(window, 'settings.update', { patch: { observer, budget: { dailyTokens: 10_000 } } });
  await ui.hook('UserPromptSubmit', { prompt: 'Speed up the build' });
  await ui.hook('Stop', { last_assistant_message: 'Done.' });
  await ui.go('Usage');

  await expect(window.getByRole('alert')).toContainText(
    /5,400 are used, and it may take [\d,]+\. It resets at midnight/,
  );
  await expect(window.getByText('5.4K used · 0 reserved for running calls · 0 unknown')).toBeVisible();
  await expect(
    window.getByText(/does not fit in what is left\. Resets at 00:00\. The whole cap would cost/),
  ).toBeVisible();
  await expect(window.getByLabel('Today’s budget')).toHaveClass('near');
  await button('Raise cap to 20K').click();
  await expect(window.getByRole('alert')).toBeHidden();
});

test('closing the window asks about a memory or a key that was typed', async ({ ui }) => {
  const { app, window, radio } = ui;
  /** Closes the window, and gives the question that it answered with this button. */
  const close = (response: number): Promise<string> =>
    app.evaluate(
      ({ BrowserWindow, dialog }, button) =>
        new Promise<string>((resolve) => {
          dialog.showMessageBox = async (...args: unknown[]) => {
            resolve((args[1] as { message: string }).message);
            return { response: button, checkboxChecked: false };
          };
          BrowserWindow.getAllWindows()[0]?.close();
        }),
      response,
    );
  await ui.sample();
  await ui.menu('New memory…');
  await window.getByLabel('Title').fill('Half a thought');
  await ask(window, 'host.info', {});
  expect(await close(0)).toBe('What you typed is not saved.');
  await expect(window.getByLabel('Title')).toHaveValue('Half a thought');
  await ui.button('Cancel').click();

  await ui.menu('Settings…');
  await radio('Observer').click();
  await radio(/^OpenAI-compatible/).click();
  await window.getByLabel('API key').fill('half-a-key');
  await ui.go('Usage');
  expect(await close(1)).toBe('What you typed is not saved.');
  await expect.poll(() => window.isClosed()).toBe(true);
  await Promise.all([app.waitForEvent('window'), ui.menu('Settings…')]);
});

test('so does Quit, in the menu and in the tray', async ({ ui }) => {
  const { app, window } = ui;
  const answerWith = (response: number) =>
    app.evaluateHandle(({ dialog }, button) => {
      const asked: unknown[] = [];
      dialog.showMessageBox = async (...args: unknown[]) => {
        asked.push((args[1] as { buttons: string[] }).buttons[1]);
        return { response: button, checkboxChecked: false };
      };
      return asked;
    }, response);
  await ui.sample();
  await ui.menu('New memory…');
  await window.getByLabel('Title').fill('Half a thought');
  await ask(window, 'host.info', {});
  const asked = await answerWith(0);
  await ui.menu('Quit');
  await ui.clickTray('Quit');
  await expect.poll(() => asked.jsonValue()).toEqual(['Discard and quit', 'Discard and quit']);
  await expect(window.getByLabel('Title')).toHaveValue('Half a thought');

  await answerWith(1);
  await Promise.all([app.waitForEvent('close'), ui.menu('Quit')]);
});
