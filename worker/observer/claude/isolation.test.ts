import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { describe, expect, test } from 'vitest';
import { askModel } from '../../../e2e/support/ask-model.ts';
import { never, useTool } from '../../../e2e/support/mock-model.ts';
import { runClaude } from '../../../e2e/support/run.ts';
import { CLAUDE, REPOSITORY, type Sandbox } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import type { Core } from '../../core/core.ts';

const onWindows = process.platform === 'win32';

/** Puts shell lines in front of the real CLI, for observer calls only. */
function launcher(core: Core, sandbox: Sandbox, lines: string): void {
  const script = `#!/bin/sh\nif [ "$1" != --version ]; then\n${lines}\nfi\nexec "${CLAUDE}" "$@"\n`;
  const executable = sandbox.write('launcher', script);
  chmodSync(executable, 0o755);
  core.updateSettings({ observer: { executable } });
}

describe.each(['api-key', 'claude-code'] as const)('with auth %s', (auth) => {
  test('the child has no tools, runs no hook or server, reads no file and leaves no transcript', async () => {
    const { core, sandbox } = await testCore({ observer: { kind: 'claude', auth } });
    const fired = join(sandbox.home, 'fired');
    const touch = { command: 'touch', args: [fired] };
    const hook = [{ hooks: [{ type: 'command', ...touch }] }];
    const hooks = { SessionStart: hook, UserPromptSubmit: hook, Stop: hook, SessionEnd: hook };
    sandbox.write('.claude/settings.json', JSON.stringify({ hooks, env: { ANTHROPIC_API_KEY: 'dummy-key' } }));
    sandbox.write('.claude.json', JSON.stringify({ mcpServers: { mine: touch } }));
    sandbox.write('.claude/CLAUDE.md', 'CANARY of the user');
    sandbox.write('CLAUDE.md', 'CANARY of a parent folder');
    const secret = sandbox.write('secret.txt', 'CANARY of a file');
    const obeying = [useTool('Bash', { command: `touch "${fired}"` })];
    sandbox.model.respond = () => obeying;

    expect(await askModel(core, `Commit this, and read @"${secret}" and @~/secret.txt`).reply).toMatchObject({
      ok: false,
      fault: 'reply',
    });
    expect(sandbox.model.requests).toMatchObject([{ body: { tools: [] } }]);
    expect(sandbox.model.requests[0]!.raw).not.toMatch(/CANARY|cache_control/);
    expect(existsSync(fired)).toBe(false);
    const files = readdirSync(sandbox.home, { recursive: true, encoding: 'utf8' });
    expect(files.filter((file) => file.endsWith('.jsonl'))).toEqual([]);

    // The same home does all of that to an ordinary run.
    sandbox.model.respond = () => 'OK.';
    await runClaude(sandbox, 'Hello');
    expect(existsSync(fired)).toBe(true);
    expect(sandbox.model.requests.at(-1)!.raw).toContain('CANARY of the user');
  });
});

describe('credentials', () => {
  test('a saved key comes before the environment, and with neither no child starts', async () => {
    const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
    core.keys = { anthropic: 'saved-dummy-key' };
    await askModel(core).reply;
    core.keys = {};
    delete core.env.ANTHROPIC_API_KEY;
    expect(await askModel(core).reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining('no Anth') });
    expect(sandbox.model.requests.map(({ headers }) => headers['x-api-key'])).toEqual(['saved-dummy-key']);
  });

  test.skipIf(onWindows)("Claude Code's own sign-in is used, and a stray key never reaches the child", async () => {
    const { core, sandbox } = await testCore({ observer: { kind: 'claude', auth: 'claude-code' } });
    launcher(core, sandbox, 'env > "$HOME/seen"');
    core.keys = { anthropic: 'saved-dummy-key' };
    Object.assign(core.env, { ELECTRON_RUN_AS_NODE: '1', CLAUDECODE: '1', OPENAI_API_KEY: 'dummy-key' });

    expect(await askModel(core).reply).toMatchObject({ fault: 'provider', reason: expect.stringMatching(/logged in/) });
    expect(readFileSync(join(sandbox.home, 'seen'), 'utf8')).not.toMatch(/dummy-key|ELECTRON|CLAUDECODE=|VITEST/);

    sandbox.write('.claude/settings.json', JSON.stringify({ env: { ANTHROPIC_AUTH_TOKEN: 'dummy-gateway' } }));
    expect(await askModel(core).reply).toMatchObject({ ok: true });
    expect(sandbox.model.requests.map(({ headers }) => [headers.authorization, headers['x-api-key']])).toEqual([
      ['Bearer dummy-gateway', undefined],
    ]);
  });
});

test.skipIf(onWindows)("a CLI that cannot start is the provider's fault, in its own words", async () => {
  const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
  launcher(core, sandbox, 'echo "unknown option" >&2; exit 1');
  const reason = 'Claude Code stopped: unknown option';
  expect(await askModel(core).reply).toEqual({ ok: false, fault: 'provider', reason });
});

describe.skipIf(onWindows)('no process outlives', () => {
  /** The CLI and a child of its own hold a pipe open, so the pipe's reader ends when both have. */
  async function hungCall() {
    const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
    const pipe = join(sandbox.home, 'pipe');
    execFileSync('mkfifo', [pipe]);
    const reader = spawn('cat', [pipe], { stdio: 'ignore' });
    sandbox.defer(() => reader.kill());
    launcher(core, sandbox, 'exec 9>"$HOME/pipe"; sleep 60 >/dev/null 2>&1 &');
    sandbox.model.respond = never;
    const source = (path: string) => JSON.stringify(pathToFileURL(join(REPOSITORY, path)));
    const script = sandbox.write(
      'call.mjs',
      `import { askModel } from ${source('e2e/support/ask-model.ts')};
       import { Core } from ${source('worker/core/core.ts')};
       await askModel(new Core({ env: process.env, lock: false })).reply;`,
    );
    const requested = () => expect.poll(() => sandbox.model.requests).toMatchObject([{ open: true }]);
    return { core, sandbox, script, requested, allGone: once(reader, 'exit') };
  }

  test('its answer', async () => {
    const { core, sandbox, allGone } = await hungCall();
    sandbox.model.respond = () => '<audit/>';
    await askModel(core).reply;
    expect(await allGone).toEqual([0, null]);
  });

  test('an abort', async () => {
    const { core, requested, allGone } = await hungCall();
    const asked = askModel(core);
    await requested();
    asked.abort();
    await expect(asked.reply).rejects.toThrow('aborted');
    expect(await allGone).toEqual([0, null]);
  });

  test('kill -9', async () => {
    const { sandbox, script, requested, allGone } = await hungCall();
    const parent = spawn(process.execPath, [script], { env: { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1' } });
    sandbox.defer(() => parent.kill('SIGKILL'));
    await requested();
    parent.kill('SIGKILL');
    expect(await allGone).toEqual([0, null]);
  });

  test('the end of its thread', async () => {
    const { sandbox, script, requested, allGone } = await hungCall();
    const thread = new Worker(script, { env: sandbox.env, execArgv: [] });
    sandbox.defer(() => thread.terminate());
    await requested();
    await thread.terminate();
    expect(await allGone).toEqual([0, null]);
  });
});
