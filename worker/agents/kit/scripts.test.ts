import { chmodSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/test-core.ts';
import { harmlessLine, missingTool, shell } from './scripts.ts';

test('on Windows the tools are found by `Path`, as a worker thread has it', async () => {
  const sandbox = await testSandbox();
  const [git = '', sh = '', curl = ''] = ['Git/cmd/git', 'Git/bin/sh.exe', 'System32/curl'].map((path) => {
    const file = sandbox.write(process.platform === 'win32' ? path.replace(/(?:\.exe)?$/, '.exe') : path, '');
    chmodSync(file, 0o755);
    return file;
  });
  const env = { Path: [git, curl].map(dirname).join(delimiter) };
  expect(shell(env, 'win32')).toBe(join(sh));
  expect(missingTool(env, 'win32')).toBeUndefined();
  expect(missingTool({ Path: dirname(git) }, 'win32')).toEqual({
    reason: expect.stringContaining('curl'),
    fix: 'Install Git for Windows.',
  });
});

test('on Windows a hook is a PowerShell line that always ends well', () => {
  expect(harmlessLine(['C:\\Program Files\\Git\\bin\\sh.exe', "C:\\Users\\O'Neil $x\\hook.sh", 'event'], 'win32')).toBe(
    "& 'C:\\Program Files\\Git\\bin\\sh.exe' 'C:\\Users\\O''Neil $x\\hook.sh' event 2>$null; exit 0",
  );
});
