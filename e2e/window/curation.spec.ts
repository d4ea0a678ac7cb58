import { expect } from '@playwright/test';
import { ask } from '../support/app.ts';
import { mcpClient } from '../support/mcp.ts';
import { run } from '../support/run.ts';
import { tornTranscript } from './torn-transcript.ts';
import { test } from './ui.ts';

test('several memories are changed at once, and the retired and deleted ones are listed and restored', async ({
  ui,
}) => {
  const { window, button, row, region } = ui;
  await ui.hook('UserPromptSubmit', { prompt: 'Look around' });
  const projectId = await ask(window, 'projects.find', { project: 'demo' });
  for (const title of ['Elm', 'Dogwood', 'Cedar', 'Birch', 'Alder'])
    await ask(window, 'memories.add', {
      projectId,
      type: 'change',
      title,
      narrative: 'A tree',
      concepts: [`${title} wood`],
      files: [`src/${title}.ts`],
    });
  const titles = async (standing: 'retired' | 'deleted') =>
    (await ask(window, 'memories.list', { standing })).items.map(({ title }) => title);
  await ui.go('Memory');

  await row('Alder').click();
  await row('Cedar').click({ modifiers: ['Shift'] });
  await row('Birch').click({ modifiers: ['ControlOrMeta'] });
  await expect(region('Selection')).toContainText(/2 memories selected.*Alder.*Cedar/);
  await ui.expectAccessible();
  await button('Pin').click();
  await expect(row(/Pinned/)).toHaveCount(2);
  await button('Retire').click();
  await expect.poll(() => titles('retired')).toEqual(['Alder', 'Cedar']);
  await expect(window.getByRole('grid')).toBeFocused();
  expect(await ask(window, 'graph.find', { q: 'Cedar' })).toEqual([]);
  expect(await ask(window, 'graph.find', { q: ' "/any/where/src/Elm.ts:12" ' })).toMatchObject([{ key: 'src/Elm.ts' }]);
  await button('Undo').click();
  await expect(row(/Pinned/)).toHaveCount(2);

  await window.getByLabel('Kind').selectOption('Pinned');
  await window.getByRole('searchbox').fill('tree');
  await expect(window.getByRole('row')).toHaveCount(2);
  await window.getByRole('searchbox').fill('cedar tree');
  await expect(window.getByRole('row')).toHaveText([/Cedar/]);
  await expect(region('Memory')).toContainText('Cedar');
  await button('Retire').click();
  await window.getByRole('searchbox').clear();
  await window.getByLabel('Kind').selectOption('Retired');
  await row('Cedar').click();
  await button('Restore').click();
  await expect.poll(() => titles('retired')).toEqual([]);

  await window.getByLabel('Kind').selectOption('Everything');
  await row('Birch').click();
  await window.keyboard.down('Delete');
  await expect(row('Birch')).toBeHidden();
  await window.keyboard.down('Delete');
  await window.keyboard.up('Delete');
  await row('Dogwood').click();
  await window.keyboard.press('Shift+ArrowDown');
  await window.keyboard.press('Delete');
  await expect.poll(() => titles('deleted')).toEqual(['Birch', 'Dogwood', 'Elm']);

  await window.getByLabel('Kind').selectOption('Deleted');
  await row('Elm').click();
  await button('Forget…').click();
  await button('Forget for good').click();
  await expect(window.getByRole('row')).toHaveCount(2);
  await window.getByRole('grid').press('ControlOrMeta+a');
  await button('Restore').click();
  await expect.poll(async () => (await ask(window, 'memories.list', {})).items.length).toBe(4);
});

test('Undo resumes only what was stopped, and the health line tells of a pause and of failures', async ({
  ui,
  sandbox,
}) => {
  const { window, button, radio } = ui;
  const health = window.getByRole('complementary').getByRole('status');
  await ui.hook('UserPromptSubmit', { prompt: 'Stopped before' });
  await ask(window, 'jobs.stop', { sessionId: 'one' });
  await ui.hook('UserPromptSubmit', { prompt: 'Stopped by mistake' });
  await ui.go('Conversations');
  await button('Stop').click();
  await button('Undo').click();
  await ui.go('Activity');
  await expect(radio('Summarized 1')).toBeVisible();
  await expect(radio('Cancelled 1')).toBeVisible();

  await expect(health).toHaveText('Up to date');
  await button('Pause capture').click();
  await expect(health).toHaveText('Not capturing');
  await button('Resume capture').click();

  await ask(window, 'imports.start', { paths: [tornTranscript(sandbox, '2024-03-05T12:00:00Z')] });
  await expect(radio('Failed 1')).toBeVisible();
  await ui.sample();
  await expect(health).toHaveText('Needs attention');
});

test('a hit in a late turn opens its conversation at that turn, with its calls', async ({ ui, sandbox }) => {
  const { window, button, region } = ui;
  await run(sandbox, 'git', ['init', '--initial-branch=airships']);
  for (let n = 1; n <= 30; n++) {
    await ui.hook('UserPromptSubmit', { prompt: `Do step ${n}.` });
    const call = { tool_name: 'Bash', tool_use_id: `call${n}`, tool_input: { command: `make part${n}` } };
    await ui.hook('PostToolUse', { ...call, tool_response: n === 28 ? 'a zeppelin was built' : `built ${n}` });
  }
  await ui.go('Conversations');
  await expect(ui.row('Do step 1.')).toContainText('Claude Code · airships');
  await expect(region('Conversation')).toContainText('Do step 25.');
  await expect(region('Conversation')).not.toContainText('Do step 26.');
  await button('Show later turns').click();
  await expect(region('Conversation')).toContainText('Do step 30.');

  await ui.go('Memory');
  await window.getByRole('searchbox').fill('part28');
  await window.getByLabel('Kind').selectOption('Evidence');
  await expect(region('Message')).toContainText('zeppelin');
  await button('Open conversation').click();
  await expect(region('Conversation').getByText('Do step 28.', { exact: true }).first()).toBeInViewport();
  await expect(region('Conversation').getByText('a zeppelin was built')).toBeInViewport();

  await button('1 tool call').last().click();
  await button(/^Bash make part30/).click();
  await expect(region('Conversation')).toContainText('built 30');
  await ui.expectAccessible();
});

test('a corrected memory and its correction lead to each other, and a conversation shows what its agent opened', async ({
  ui,
  sandbox,
}) => {
  const { window, region } = ui;
  await ui.hook('UserPromptSubmit', { prompt: 'Look at the queue' });
  const agent = await mcpClient(sandbox);
  const decision = { project: 'demo', type: 'decision', narrative: 'It was measured.' };
  await agent.call('remember', { ...decision, title: 'The queue is in Redis' });
  const [old] = (await ask(window, 'memories.list', {})).items;
  await agent.call('remember', { ...decision, title: 'The queue is in Postgres', replaces: old!.id });

  await ui.go('Memory');
  await region('Memory')
    .getByRole('button', { name: /in Redis superseded/ })
    .click();
  await expect(region('Memory')).toContainText('No longer current.');
  await region('Memory').getByRole('button', { name: 'The queue is in Postgres' }).click();
  await expect(region('Memory').getByRole('heading', { name: 'Supersedes' })).toBeVisible();

  await ui.hook('PreToolUse', { tool_name: 'mcp__plugin_cairn_cairn__get_observations', tool_use_id: 'opening' });
  await agent.call('get_observations', { ids: [old!.id] }, 'opening');
  await ui.go('Conversations');
  await ui.button(/^Opened by the agent: The queue is in Redis/).click();
  await expect(region('Memory')).toContainText('No longer current.');
});

test('a double click dismisses one failure, rows name their project, and Graph forgets its search words', async ({
  ui,
  sandbox,
}) => {
  const { window, button, region } = ui;
  const torn = tornTranscript(sandbox, '2024-03-05T12:00:00Z', 2);
  await ask(window, 'imports.start', { paths: [torn] });
  await expect(ui.radio('Failed 2')).toBeVisible();
  await expect(ui.row(/^Tidy up/)).toContainText('demo');
  await region('Failures').getByRole('button', { name: 'Dismiss', exact: true }).first().dblclick({ delay: 150 });
  await expect(ui.radio('Cancelled 1')).toBeVisible();

  await ui.sample();
  await expect(ui.radio('Failed 1')).toBeVisible();
  await ui.go('Memory');
  await expect(ui.row(/^Summary/).first()).toContainText('cairn-sample-shop');
  await ui.go('Graph');
  await button('Find a file or concept').click();
  await window.keyboard.type('total');
  await window.keyboard.press('Escape');
  await button('Find a file or concept').click();
  await expect(window.getByRole('combobox')).toHaveValue('');
});
