import { expect, type Page } from '@playwright/test';
import { ask, launchApp } from './support/app.ts';
import { api, serve, status, succeed } from './support/cairn.ts';
import { filesHolding } from './support/files-holding.ts';
import { never, observerReply, say, scripted, useTool } from './support/mock-model.ts';
import { observerChildren } from './support/processes.ts';
import { run, runClaude } from './support/run.ts';
import { CLAUDE, type Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';
import { workload } from './support/workload.ts';

const count = (window: Page, name: string) => window.getByRole('radio', { name, exact: true });

async function launchWithModel(sandbox: Sandbox) {
  const launched = await launchApp(sandbox);
  await ask(launched.window, 'settings.update', { patch: { observer: { kind: 'claude' } } });
  await launched.window.getByRole('navigation').getByRole('button', { name: 'Activity' }).click();
  return launched;
}

/** The agent reads, runs a failing command, edits, and runs it again. */
async function brokenRepository(sandbox: Sandbox) {
  const file_path = sandbox.write('demo/add.sh', 'echo $(($1 - $2))\n');
  sandbox.write('demo/check.sh', '[ "$(sh add.sh 2 3)" = 5 ] || { echo "Error: add gave the wrong sum"; exit 1; }\n');
  await run(sandbox, 'git', ['init']);
  const check = [useTool('Bash', { command: 'sh check.sh' })];
  return {
    'Fix the sum': [
      [useTool('Read', { file_path })],
      check,
      [useTool('Edit', { file_path, old_string: '$1 - $2', new_string: '$1 + $2' })],
      check,
      [say('Fixed add.sh: it subtracted instead of adding.')],
    ],
  };
}

/** What a new conversation sends to the model. */
async function nextConversation(sandbox: Sandbox) {
  await runClaude(sandbox, 'What is next?');
  return sandbox.model.requests.find(({ task, raw }) => !task && raw.includes('What is next?'))!.raw;
}

test('Claude Code works, the window shows it being remembered, and the next conversation is told', async ({
  sandbox,
}) => {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  sandbox.model.respond = scripted(await brokenRepository(sandbox), async (request) => {
    await released;
    return observerReply(request, request.task?.kind === 'extract' ? 'add.sh had its sign reversed' : 'Mend the sum');
  });
  const { window } = await launchWithModel(sandbox);
  await window.getByRole('button', { name: 'Connect', exact: true }).click();
  await expect.poll(async () => (await ask(window, 'plugin.status', {})).connected).toBe(true);

  expect(await runClaude(sandbox, 'Fix the sum')).toMatchObject({ code: 0, stderr: '' });
  await expect(count(window, 'Pending 6')).toBeVisible();
  await expect(window.getByRole('grid', { name: 'Messages' })).toContainText('sh check.sh');
  release();
  await expect(count(window, 'Summarized 6')).toBeVisible();
  await expect(count(window, 'Pending 0')).toBeVisible();

  const sent = sandbox.model.requests.flatMap(({ task }) => (task?.kind === 'extract' ? task.text : [])).join();
  for (const text of ['Fix the sum', 'sh check.sh', 'add gave the wrong sum', '$1 + $2']) expect(sent).toContain(text);
  expect(await nextConversation(sandbox)).toContain('add.sh had its sign reversed');
  expect((await run(sandbox, 'git', ['status', '--porcelain'])).stdout).toBe('?? add.sh\n?? check.sh\n');
});

test('with no key and no window, the local observer does the same job', async ({ sandbox }) => {
  sandbox.model.respond = scripted(await brokenRepository(sandbox));
  await serve(sandbox, { ANTHROPIC_API_KEY: '' });
  await succeed(sandbox, ['connect']);
  await runClaude(sandbox, 'Fix the sum');
  await expect.poll(async () => (await status(sandbox)).messages).toMatchObject({ pending: 0, summarized: 6 });
  expect(await nextConversation(sandbox)).toContain('subtracted instead of adding');
  expect(sandbox.model.requests.filter(({ task }) => task)).toEqual([]);
});

test('bad replies end as failed with their reasons on screen, a 401 pauses, and Retry mends all', async ({
  sandbox,
}) => {
  const replies = { prose: 'I looked at it.', cut: '<observation><title>Half', kind: '<audit/>' };
  sandbox.model.respond = ({ task }) =>
    task?.kind === 'extract'
      ? Object.entries(replies).find(([name]) => task.text.includes(`case ${name}`))![1]
      : '<skip_summary reason="x"/>';
  const { window } = await launchWithModel(sandbox);
  for (const name of Object.keys(replies)) {
    await api(sandbox, '/api/hook', {
      hook_event_name: 'UserPromptSubmit',
      session_id: name,
      cwd: sandbox.project,
      prompt: `case ${name}`,
    });
    await api(sandbox, '/api/session/end', { sessionId: name });
  }
  await count(window, 'Failed 3').click({ timeout: 60_000 });
  const failures = window.getByRole('region', { name: 'Failures' });
  const groups = await ask(window, 'jobs.failures', {});
  expect(groups).toHaveLength(3);
  for (const { reason } of groups) await expect(failures).toContainText(reason);

  sandbox.model.respond = () => ({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' });
  await failures.getByRole('button', { name: 'Retry all' }).click();
  await expect(window.getByRole('alert')).toContainText('The queue is paused');
  await expect(count(window, 'Pending 3')).toBeVisible();

  sandbox.model.respond = (request) => observerReply(request);
  await expect(count(window, 'Summarized 6')).toBeVisible({ timeout: 60_000 });
  await expect(window.getByText('The queue is paused')).toBeHidden();
});

for (const how of ['kill -9', 'Restart worker']) {
  test(`after ${how} with a hung model, no child is left and 200 calls are summarized once`, async ({ sandbox }) => {
    test.skip(process.platform !== 'linux', 'It looks for children in /proc.');
    sandbox.model.respond = never;
    const { app, clickTray } = await launchWithModel(sandbox);
    for (const event of workload({ calls: 200, prompts: 5, cwd: sandbox.project }))
      expect((await api(sandbox, '/api/hook', event)).ok).toBe(true);
    await expect.poll(() => sandbox.model.requests.length).toBe(3);
    const children = observerChildren(sandbox);
    expect(children.length).toBeGreaterThanOrEqual(3);

    sandbox.model.respond = (request) => observerReply(request);
    if (how === 'kill -9') app.process().kill('SIGKILL');
    else await clickTray('Restart worker');
    await expect.poll(() => observerChildren(sandbox).filter((pid) => children.includes(pid))).toEqual([]);
    if (how === 'kill -9') await serve(sandbox);

    await expect(async () =>
      expect((await status(sandbox)).messages).toEqual({ pending: 0, failed: 0, cancelled: 0, summarized: 210 }),
    ).toPass();
    const jobs = sandbox.model.requests.slice(3).filter(({ task }) => task?.kind !== 'audit');
    expect(new Set(jobs.map(({ task }) => task?.text)).size).toBe(jobs.length);
    expect(await status(sandbox)).toMatchObject({ toolCalls: { paired: 200 }, memories: jobs.length });
  });
}

test('private text and secrets reach no file and no request of the observer', async ({ sandbox }) => {
  const key = `sk-ant-api03-${'CANARY9'.repeat(6)}`;
  const file_path = sandbox.write('demo/.env', `DATABASE_URL=postgres://app:CANARY1@db/shop\nKEY=${key}\n`);
  sandbox.model.respond = scripted({
    'Check the settings': [
      [useTool('Read', { file_path })],
      [useTool('Bash', { command: `cat .env; echo ${key}; exit 1` })],
      [say(`The key is ${key}`)],
    ],
    'in secret': [[useTool('Bash', { command: 'echo CANARY' })], [say('CANARY it is.')]],
  });
  sandbox.write(
    '.cairn/settings.json',
    JSON.stringify({ port: 0, logLevel: 'debug', observer: { kind: 'claude', executable: CLAUDE } }),
  );
  await serve(sandbox);
  await succeed(sandbox, ['connect']);
  await runClaude(sandbox, '<private>Do this in secret: CANARY</private>');
  await runClaude(sandbox, 'Check the settings <Private>CANARY <private>CANARY</private> CANARY');
  await expect.poll(async () => (await status(sandbox)).messages).toMatchObject({ pending: 0, summarized: 4 });

  expect(filesHolding(sandbox.data, 'Check the settings')).not.toEqual([]);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
  expect(sandbox.model.requests.filter(({ task, raw }) => task && raw.includes('CANARY'))).toEqual([]);
});
