import { once } from 'node:events';
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import type { Connection } from '../worker/contract/status.ts';
import { cairn, serve, status, succeed } from './support/cairn.ts';
import { filesHolding } from './support/files-holding.ts';
import { scripted, useTool } from './support/mock-model.ts';
import { run, runClaude } from './support/run.ts';
import { CLAUDE, createSandbox, type Sandbox } from './support/sandbox.ts';

const SETTINGS = '.claude/settings.json';
const FOREIGN = { env: { MINE: 'dummy-token' }, hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };

let sandbox: Sandbox;
test.beforeEach(async () => {
  sandbox = await createSandbox();
});
test.afterEach(() => sandbox.close());

const settings = () => readFileSync(join(sandbox.home, SETTINGS), 'utf8');

/** A conversation that reads a file and runs a failing command. Gives how each of our hooks ended, and what it printed. */
async function work() {
  const file = sandbox.write('demo/a.txt', 'MARKER');
  sandbox.model.respond = scripted({
    Work: [[useTool('Read', { file_path: file })], [useTool('Bash', { command: 'sh -c "exit 3"' })]],
  });
  const { code, stdout, stderr } = await runClaude(sandbox, 'Work', [
    '--output-format',
    'stream-json',
    '--verbose',
    '--include-hook-events',
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Record<string, string>);
  expect(events.findLast(({ type }) => type === 'result')).toMatchObject({ result: 'OK.', num_turns: 3 });
  expect(sandbox.model.requests.at(-1)?.raw).toContain('MARKER');
  const hooks = events.filter(({ subtype, hook_event }) => subtype === 'hook_response' && hook_event !== 'PostToolUse');
  expect(hooks.map(({ hook_event, outcome }) => `${hook_event} ${outcome}`)).toEqual(
    expect.arrayContaining(
      ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUseFailure', 'Stop'].map((name) => `${name} success`),
    ),
  );
  return hooks.map(({ output }) => output).join('');
}

test.describe('connecting twice and disconnecting twice', () => {
  test('brings back the very bytes of linked settings, with their foreign hooks', async () => {
    const original = `\ufeff${JSON.stringify(FOREIGN, null, '\t').replaceAll('\n', '\r\n')}`;
    mkdirSync(join(sandbox.home, '.claude'));
    symlinkSync(sandbox.write('dotfiles/claude.json', original), join(sandbox.home, SETTINGS));
    await succeed(sandbox, ['connect']);
    await succeed(sandbox, ['connect']);
    expect(filesHolding(sandbox.data, FOREIGN.env.MINE)).toEqual([]);
    expect(JSON.parse(settings().trim())).toEqual({
      ...FOREIGN,
      enabledPlugins: { 'cairn@cairn': true },
      extraKnownMarketplaces: { cairn: expect.anything() },
    });
    expect(
      (await run(sandbox, CLAUDE, ['plugin', 'validate', '--strict', join(sandbox.data, 'claude-plugin')])).code,
    ).toBe(0);

    await succeed(sandbox, ['disconnect']);
    await succeed(sandbox, ['disconnect']);
    expect(settings()).toBe(original);
    expect(lstatSync(join(sandbox.home, SETTINGS)).isSymbolicLink()).toBe(true);
    expect(filesHolding(join(sandbox.home, '.claude'), 'hook.sh')).toEqual([]);
  });

  test('leaves no settings file where there was none, and keeps what the user changed meanwhile', async () => {
    await succeed(sandbox, ['connect']);
    await succeed(sandbox, ['disconnect']);
    expect(existsSync(join(sandbox.home, SETTINGS))).toBe(false);
    await succeed(sandbox, ['connect']);
    sandbox.write(SETTINGS, JSON.stringify({ ...JSON.parse(settings()), ...FOREIGN }));
    await succeed(sandbox, ['disconnect']);
    expect(JSON.parse(settings())).toEqual(FOREIGN);
  });
});

test('a profile that only the command’s environment names is connected, served and caught up', async () => {
  const first = await serve(sandbox);
  const env = { CLAUDE_CONFIG_DIR: join(sandbox.home, 'work-profile') };
  const prompts = async () => (await cairn(sandbox, ['export', '-'])).stdout.match(/"label":"From \w+"/g);
  expect(await cairn(sandbox, ['connect'], { env })).toMatchObject({ code: 0 });
  expect(existsSync(join(sandbox.home, SETTINGS))).toBe(false);
  const { stdout } = await runClaude(sandbox, 'From hooks', ['--output-format', 'stream-json', '--verbose'], { env });
  expect(stdout).toContain('mcp__plugin_cairn_cairn__search');
  await first.stop();
  await runClaude(sandbox, 'From transcript', [], { env });
  await serve(sandbox);
  await expect.poll(prompts).toEqual(['"label":"From hooks"', '"label":"From transcript"']);
  expect((await cairn(sandbox, ['doctor'])).stdout).toMatch(/✓ Plugin/);

  await succeed(sandbox, ['disconnect']);
  expect(existsSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'))).toBe(false);
});

test('--all takes the agents that are installed, and a name that is none changes nothing', async () => {
  sandbox.write('.gemini/settings.json', '{}');
  const states = async (...args: string[]) => {
    const { agents } = JSON.parse((await cairn(sandbox, [...args, '--json'])).stdout) as Connection;
    return agents.filter(({ state }) => /^(?:dis)?connected/.test(state)).map(({ name, state }) => `${name} ${state}`);
  };
  expect(await cairn(sandbox, ['connect', 'copilot', 'emacs'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no agent "emacs"'),
  });
  expect(await states('connect', '--all')).toEqual(['claude connected', 'gemini connected']);
  expect(await states('disconnect', 'Gemini')).toEqual(['claude connected', 'gemini disconnected']);
  expect(await states('disconnect', '--all')).toEqual(['claude disconnected', 'gemini disconnected']);
});

test('broken settings are named and left alone', async () => {
  sandbox.write(SETTINGS, '{ "env": ');
  expect(await cairn(sandbox, ['connect'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('settings.json is not valid'),
  });
  expect(settings()).toBe('{ "env": ');
});

test('with the app closed, Claude Code works and the user is told once', async () => {
  await succeed(sandbox, ['connect']);
  expect((await work()).match(/Cairn is not running/g)).toHaveLength(1);
});

test('with the app hung, Claude Code works', async () => {
  test.skip(process.platform === 'win32', 'Windows has no signals.');
  const { child } = await serve(sandbox);
  await succeed(sandbox, ['connect']);
  child.kill('SIGSTOP');
  expect(await work()).toBe('');
});

test('a stranger on the port is never even contacted, and the plugin follows the worker to another', async () => {
  const first = await serve(sandbox);
  await succeed(sandbox, ['connect']);
  await first.kill();
  let contacts = 0;
  const stranger = createServer((socket) => {
    contacts++;
    socket.destroy();
  });
  await once(stranger.listen(first.port, '127.0.0.1'), 'listening');
  sandbox.defer(() => stranger.close());
  await work();

  sandbox.write('.cairn/settings.json', JSON.stringify({ port: first.port, watchTranscripts: false }));
  await serve(sandbox);
  await work();
  await expect.poll(async () => (await status(sandbox)).toolCalls.paired).toBe(2);
  expect(sandbox.model.requests.at(-1)?.raw).toContain('mcp__plugin_cairn_cairn__search');
  expect(contacts).toBe(0);
});
