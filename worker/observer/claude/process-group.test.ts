import { expect, test } from 'vitest';
import { batchArguments, runToEnd } from './process-group.ts';

const shell = (script: string, ...args: string[]) => ({
  command: '/bin/sh',
  args: ['-c', script, 'sh', ...args],
  env: { PATH: '/usr/bin:/bin' },
});

const posixTest = test.skipIf(process.platform === 'win32');

posixTest('arguments arrive as they are', async () => {
  const args = ['a b', '$HOME', '`x`', '"', ''];
  expect(await runToEnd(shell('printf "%s|" "$@"', ...args), 20_000)).toEqual({
    ok: true,
    value: `${args.join('|')}|`,
  });
});

posixTest('what a command leaves running does not hold up its answer', async () => {
  expect(await runToEnd(shell('sleep 60 & echo done'), 20_000)).toEqual({ ok: true, value: 'done\n' });
});

posixTest('a command that hangs, or cannot start, fails with a reason', async () => {
  expect(await runToEnd(shell('sleep 60'), 50)).toEqual({ ok: false, reason: 'no answer in 0.05 seconds' });
  expect(await runToEnd({ ...shell('true'), cwd: '/no/such/folder' }, 20_000)).toEqual({
    ok: false,
    reason: expect.stringContaining('ENOENT'),
  });
});

test('a batch file on Windows gets each argument quoted', () => {
  const line = batchArguments('C:\\My Tools\\claude.cmd', ['--tools=', 'a&b', 'C:\\dir\\', '%PATH%', 'say "hi"']).at(
    -1,
  );
  expect(line).toBe(
    String.raw`""C:\My Tools\claude.cmd" "--tools=" "a&b" "C:\dir\\" "%%cd:~,%PATH%%cd:~,%" "say ""hi""""`,
  );
});
