import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test as anywhere } from 'vitest';
import { askModel } from '../../../e2e/support/ask-model.ts';
import { CLAUDE } from '../../../e2e/support/sandbox.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { findClaude, runClaudeCommand, tooOld } from './executable.ts';

/** The stand-ins for `claude` and the login shell are shell scripts. */
const test = anywhere.skipIf(process.platform === 'win32');

/** As from a desktop icon, with a PATH and a login shell that lead nowhere outside the sandbox. */
async function desktop() {
  const { core, sandbox } = await testCore({ observer: { kind: 'claude' } });
  core.updateSettings({ observer: { executable: null } });
  const program = (path: string, lines: string): string => {
    const file = sandbox.write(path, `#!/bin/sh\necho "\${0##*/}" >> "$HOME/runs"\n${lines}\n`);
    chmodSync(file, 0o755);
    return file;
  };
  const loginPath = (path: string) => {
    core.env.SHELL = program('shell', `printf 'Welcome'; PATH="${path}"; eval "$4"`);
  };
  core.env.PATH = join(sandbox.home, 'bin');
  loginPath('');
  return {
    core,
    sandbox,
    program,
    loginPath,
    install: (path: string, version = '2.1.300') => program(path, `echo "${version} (Claude Code)"`),
    runs: () => readFileSync(join(sandbox.home, 'runs'), 'utf8').trim().split('\n'),
  };
}

test('the setting comes first, then PATH, the install folders and the login shell', async () => {
  const { core, sandbox, install, loginPath } = await desktop();
  loginPath(join(sandbox.home, '.nvm/bin'));
  for (const folder of ['.nvm/bin', '.local/bin', 'bin']) {
    const path = install(`${folder}/claude`);
    expect(await findClaude(core)).toEqual({ ok: true, value: { path, version: '2.1.300' } });
  }
  const path = install('my tools/claude');
  core.updateSettings({ observer: { executable: '~/my tools/claude' } });
  expect(await findClaude(core)).toMatchObject({ value: { path } });
});

test('a real login shell is heard through its greeting', async () => {
  const { core, sandbox, install } = await desktop();
  const path = install('tools/claude');
  sandbox.write('.bash_profile', 'printf Hello; case $- in *i*) PATH="$HOME/tools";; esac');
  core.env.SHELL = '/bin/bash';
  expect(await findClaude(core)).toMatchObject({ value: { path } });
});

test('a wrong setting is named, and no other claude is taken in its place', async () => {
  const { core, install } = await desktop();
  install('bin/claude');
  core.updateSettings({ observer: { executable: '~/gone/claude' } });
  expect(await askModel(core).reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining('~/gone/') });
});

test('under a HOME of its own, nothing outside that HOME is guessed', async () => {
  const { core, install, loginPath } = await desktop();
  loginPath(dirname(install('../elsewhere/claude')));
  expect(await findClaude(core)).toEqual({ ok: false, reason: expect.stringContaining('not found') });
});

test('the shell and the version are asked once, and an update is noticed', async () => {
  const { core, sandbox, install, loginPath, runs } = await desktop();
  loginPath(dirname(install('.nvm/bin/claude')));
  await Promise.all([findClaude(core), findClaude(core)]);
  await findClaude(core);
  expect(runs()).toEqual(['shell', 'claude']);

  install('.nvm/bin/claude', '2.10.1000');
  expect(await findClaude(core)).toMatchObject({ value: { version: '2.10.1000' } });
  expect(sandbox.model.requests).toEqual([]);
});

test('a claude that is a script finds the interpreter beside it', async () => {
  const { core, sandbox, program } = await desktop();
  program('.volta/bin/node', 'echo 2.1.300');
  chmodSync(sandbox.write('.volta/bin/claude', '#!/usr/bin/env node\n'), 0o755);
  expect(await findClaude(core)).toMatchObject({ value: { version: '2.1.300' } });
});

test('one that would read files named in captured text is never given any', async () => {
  const { core, install, runs } = await desktop();
  install('bin/claude', '2.1.150');
  expect(await askModel(core).reply).toMatchObject({ fault: 'provider', reason: expect.stringContaining('too old') });
  expect(runs()).toEqual(['claude']);
  expect(['2.1.247', '2.1.248', '2.2.0'].map((version) => tooOld(version) !== null)).toEqual([true, false, false]);
});

test("a command of the real CLI gives its output, or the CLI's complaint", async () => {
  const { core } = await testCore();
  expect(await findClaude(core)).toMatchObject({ value: { path: CLAUDE } });
  expect(await runClaudeCommand(core, ['plugin', '--help'])).toMatchObject({
    value: expect.stringContaining('install'),
  });
  expect(await runClaudeCommand(core, ['plugin', 'list', '--nonsense'])).toEqual({
    ok: false,
    reason: expect.stringContaining("unknown option '--nonsense'"),
  });
});
