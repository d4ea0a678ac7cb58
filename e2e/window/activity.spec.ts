import { expect } from '@playwright/test';
import { ask } from '../support/app.ts';
import { never, observerReply } from '../support/mock-model.ts';
import { test } from './ui.ts';

test.use({ settings: { observer: { kind: 'claude' } } });

const SLOW = { timeout: 60_000 };

test('a running job shows its progress, stops, resumes, fails with its reply, and is retried', async ({
  ui,
  sandbox,
}) => {
  const { window, button, radio, row } = ui;
  sandbox.model.respond = (request) =>
    request.task?.kind === 'summarize'
      ? { content: [{ type: 'text', text: '<summary>' }], hang: true }
      : observerReply(request);
  await ui.hook('UserPromptSubmit', { prompt: 'Speed up the build' });
  await expect(row(/^Collecting/)).toBeVisible();
  await ui.hook('Stop', { last_assistant_message: 'The build is cached now.' });

  await expect(radio('Summarized 1')).toBeVisible(SLOW);
  await row(/^Extracting Turn summary .*\ds .* tokens/)
    .getByRole('button', { name: 'Stop' })
    .click(SLOW);
  await expect.poll(() => sandbox.model.requests.filter(({ open }) => open)).toEqual([]);
  await ui.expectAccessible();

  sandbox.model.respond = () => 'Sure, here is some prose.';
  await radio('Cancelled 1').click();
  await button('Resume').click();
  await radio('Failed 1').click(SLOW);
  const [failure] = await ask(window, 'jobs.failures', {});
  await expect(ui.region('Failures')).toContainText(failure!.reason);
  await row('Reply The build is cached now.').click();
  await expect(ui.region('Message')).toContainText('Sure, here is some prose.');
  await ui.expectAccessible();

  sandbox.model.respond = (request) => observerReply(request, 'Cache the build');
  await button('Retry all').click();
  await expect(radio('Summarized 2')).toBeVisible(SLOW);
  await ui.region('Message').getByRole('button', { name: 'Cache the build' }).click();
  await expect(ui.region('Memory')).toContainText('By Claude');

  await ui.go('Usage');
  await expect(window.getByRole('table', { name: 'By stage' })).toContainText(/Summarize.*\$0\.\d/);
  await expect(window.getByRole('table', { name: 'By project' })).toContainText('demo');
  await radio('7 days').click();
  await radio('Cost').click();
  await expect(window.getByLabel('The cost of each day')).toContainText('$');
  await ui.expectAccessible();
});

test('a pause names its cause and has a way out, for the budget and for the provider', async ({ ui, sandbox }) => {
  const { window, button } = ui;
  const banner = window.getByRole('alert').filter({ hasText: 'The queue is paused' });
  sandbox.model.respond = () => ({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
  await ask(window, 'settings.update', { patch: { budget: { dailyTokens: 0 } } });
  await ui.hook('UserPromptSubmit', { prompt: 'Speed up the build' });
  await ui.hook('SessionEnd');

  await button(/^Raise cap to [\d.]+K$/).click();
  await expect(button('Try now')).toBeVisible(SLOW);
  await expect(banner).toContainText((await ask(window, 'status', {})).paused!.reason);
  await ui.expectAccessible();
  const tries = sandbox.model.requests.length;
  await button('Try now').click();
  await expect.poll(() => sandbox.model.requests.length, SLOW).toBeGreaterThan(tries);

  await button('Process locally').click();
  await expect(ui.radio('Pending 0')).toBeVisible(SLOW);
  await expect(banner).toBeHidden();

  sandbox.model.respond = never;
  await ui.choose('Activity actions', 'Distil with the model…');
  await expect(window.getByRole('dialog')).toContainText(/about .* tokens, estimated at \$/);
  await button('Start distilling').click();
  await expect(ui.row(/^Extracting/).first()).toBeVisible();
  // A call that is stopped before it is sent is known to have cost nothing.
  await expect.poll(() => sandbox.model.requests.some(({ open }) => open), SLOW).toBe(true);
  await button('Stop these').click();
  await ui.go('Usage');
  await expect(window.getByText('What is unknown is left out of these sums')).toBeVisible();
});

test('notes are estimated first, run three parts at once, and stop and resume', async ({ ui, sandbox }) => {
  const { window, button, row } = ui;
  const section = (n: number) =>
    `# Decision ${n}\n\n${`Service ${n} keeps its own queue, since it scales alone. `.repeat(80)}\n\n`;
  sandbox.write('demo/notes/decisions.md', [1, 2, 3, 4].map(section).join(''));
  sandbox.write('demo/notes/picture.md', new Uint8Array([0, 159, 0, 1]));
  sandbox.model.respond = never;

  await ui.pick(`${sandbox.project}/notes`);
  await ui.menu('Import notes…');
  await button('Choose a folder…').click();
  await expect(window.getByRole('dialog')).toContainText(/The model would distil the notes: \d+ jobs, about .* tokens/);
  await window.getByText('1 file cannot be imported').click();
  await expect(window.getByText('picture.md').first()).toBeVisible();
  await ui.expectAccessible();
  await button('Import with the model').click();
  await button('Close').click();

  await expect(row(/^Extracting Notes part \d\/\d/)).toHaveCount(3);
  await button('Stop import').click();
  await expect(ui.radio('Pending 0')).toBeVisible();
  await ask(window, 'settings.update', { patch: { observer: { kind: 'local' } } });
  await button('Resume import').click();
  await expect(ui.radio('Cancelled 0')).toBeVisible();

  await expect(window.getByText('1 file cannot be imported')).toBeVisible();
  await button('Hide this import').click();
  await expect(window.getByText('Import finished')).toBeHidden();
  await ui.go('Graph');
  await expect(button('source: decisions.md')).toBeVisible();
});
