import { utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { randomUUID } from 'node:crypto';
import { expect, test } from '@playwright/test';
import { cairn, serve, succeed } from './support/cairn.ts';
import { filesHolding } from './support/files-holding.ts';
import { scripted, useTool } from './support/mock-model.ts';
import { run, runClaude } from './support/run.ts';
import { CLAUDE, createSandbox, type Sandbox } from './support/sandbox.ts';

const OFF = { env: { CAIRN_OFF: '1' } };

let sandbox: Sandbox;
test.beforeEach(async () => {
  sandbox = await createSandbox();
});
test.afterEach(() => sandbox.close());

async function say(...args: Parameters<typeof runClaude> extends [unknown, ...infer Rest] ? Rest : never) {
  expect(await runClaude(sandbox, ...args)).toMatchObject({ code: 0 });
}

/** Waits for these words to arrive, imports all history too, and then finds no canary. */
async function holdsOnly(...words: string[]) {
  for (const word of words) await expect.poll(() => filesHolding(sandbox.data, word), word).not.toEqual([]);
  await succeed(sandbox, ['import']);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
}

for (const app of ['open', 'closed']) {
  test.describe(`with the app ${app}`, () => {
    const reopen = () => app === 'closed' && serve(sandbox);
    test.beforeEach(async () => {
      const worker = await serve(sandbox);
      await succeed(sandbox, ['connect']);
      if (app === 'closed') await worker.kill();
    });

    test('CAIRN_OFF keeps out one run of a conversation, and its copy in a fork', async () => {
      const id = randomUUID();
      await say('CANARY from the start', ['--session-id', id], OFF);
      await say('KEPT1 after it', ['--resume', id]);
      const before = sandbox.model.requests.length;
      await say('CANARY in the middle', ['--resume', id], OFF);
      expect(sandbox.model.requests.length).toBeGreaterThan(before);
      await say('KEPT2 in a fork', ['--resume', id, '--fork-session']);
      await reopen();
      await holdsOnly('KEPT1', 'KEPT2');
    });

    test('work between Disconnect and Connect stays out', async () => {
      const id = randomUUID();
      await say('KEPT1 before', ['--session-id', id]);
      await succeed(sandbox, ['disconnect']);
      await say('CANARY while disconnected', ['--resume', id]);
      await say('CANARY in a new conversation');
      await succeed(sandbox, ['connect']);
      await say('KEPT2 after', ['--resume', id]);
      await reopen();
      await holdsOnly('KEPT1', 'KEPT2');
    });

    test('a project in which the plugin is turned off stays out', async () => {
      const other = { cwd: sandbox.write('other/a.txt', '').replace(/.a\.txt$/, '') };
      expect(await run(sandbox, CLAUDE, ['plugin', 'disable', 'cairn@cairn', '--scope', 'local'])).toMatchObject({
        code: 0,
      });
      await say('CANARY without the plugin');
      await say('KEPT1 elsewhere', [], other);
      await reopen();
      await holdsOnly('KEPT1');
    });

    for (const scope of ['local', 'user'])
      test(`so does its work, when the plugin is turned on again at ${scope} scope`, async () => {
        const turn = async (how: string) =>
          expect(await run(sandbox, CLAUDE, ['plugin', how, 'cairn@cairn', '--scope', scope])).toMatchObject({
            code: 0,
          });
        await say('KEPT1 before');
        await turn('disable');
        await say('CANARY without the plugin');
        await turn('enable');
        await say('KEPT2 after');
        // Turns whose hooks ran stay, whatever else changes in the settings.
        utimesSync(join(sandbox.home, '.claude/settings.json'), new Date(), new Date());
        await reopen();
        await holdsOnly('KEPT1', 'KEPT2');
        // An app that was open saw the setting. One that was closed cannot tell, and asks.
        const keptOut = app === 'open' ? '0 turns' : '1 turn';
        expect((await cairn(sandbox, ['held', '--keep-out'])).stdout).toBe(`Kept out ${keptOut} for good.\n`);
        await succeed(sandbox, ['held', '--take-in']);
        await holdsOnly();
      });
  });
}

test('the commands tell of a turn that ran without hooks before a change of settings, and take it in', async () => {
  const id = randomUUID();
  await succeed(sandbox, ['connect']);
  await say('KEPT1 without hooks', ['--session-id', id, '--settings', '{"disableAllHooks":true}']);
  sandbox.write(join(relative(sandbox.home, sandbox.project), '.claude/settings.local.json'), '{}');
  await succeed(sandbox, ['import']);
  expect(filesHolding(sandbox.data, 'KEPT1')).toEqual([]);
  for (const command of ['status', 'doctor', 'failed', 'held']) {
    const { stdout, stderr } = await cairn(sandbox, [command]);
    expect(stdout + stderr, command).toContain('1 turn is held out.');
  }

  expect(await cairn(sandbox, ['held', '--take-in', 'other'])).toMatchObject({ code: 1 });
  expect((await cairn(sandbox, ['held', '--take-in', id.slice(0, 8)])).stdout).toBe('Took in 1 turn.\n');
  expect((await cairn(sandbox, ['search', 'KEPT1'])).stdout).toContain('KEPT1 without hooks');
  expect((await cairn(sandbox, ['status'])).stdout).not.toContain('held');
});

test('with CAIRN_OFF the agent gets neither memories nor tools', async () => {
  await serve(sandbox);
  await succeed(sandbox, ['connect']);
  await succeed(sandbox, ['add', 'Always use tabs in this project.']);
  await say('Hello', [], OFF);
  const { raw } = sandbox.model.requests.at(-1)!;
  expect([raw.includes('use tabs'), raw.includes('mcp__plugin_cairn_cairn__search')]).toEqual([false, false]);
  await say('Hello');
  expect(sandbox.model.requests.at(-1)?.raw.includes('use tabs')).toBe(true);
});

test('what a subagent read in an excluded project is not stored as the agent retells it', async () => {
  sandbox.write(
    '.cairn/settings.json',
    JSON.stringify({ port: 0, excludedProjects: ['secret'], observer: { executable: CLAUDE } }),
  );
  await serve(sandbox);
  await succeed(sandbox, ['connect']);
  const remember = useTool('mcp__plugin_cairn_cairn__remember', { title: 'The pay', narrative: 'CANARY' });
  sandbox.model.respond = scripted({
    KEPT1: [
      [useTool('Agent', { description: 'Look', prompt: 'Read the pay', run_in_background: false })],
      [{ type: 'text', text: 'It says CANARY.' }, remember],
      [useTool('Bash', { command: 'echo KEPT2' })],
      [{ type: 'text', text: 'CANARY' }],
    ],
    'Read the pay': [
      [useTool('Read', { file_path: sandbox.write('secret/pay.csv', 'CANARY') })],
      [{ type: 'text', text: 'CANARY' }],
    ],
  });
  await say('KEPT1', ['--add-dir', sandbox.home]);
  await holdsOnly('KEPT1', 'KEPT2');
});
