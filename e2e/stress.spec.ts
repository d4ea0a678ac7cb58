import { expect, test } from '@playwright/test';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { electronRuntime } from '../scripts/electron-runtime.ts';

test.skip(process.platform !== 'linux', 'It looks for leftover children in /proc.');

test('a short stress run loses nothing, doubles nothing, forgets for good, books every request and keeps under the cap', async () => {
  const { stdout } = await promisify(execFile)(
    electronRuntime(),
    [join(import.meta.dirname, 'stress/run.ts'), '--kills', '8'],
    {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    },
  );
  expect(JSON.parse(stdout)).toMatchObject({ kills: 8, lost: 0, doubled: 0 });
  expect(JSON.parse(stdout).capRaises).toBeGreaterThan(0);
});
