import { expect } from '@playwright/test';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './support/run.ts';
import { REPOSITORY } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';

test('the linter fails on a broken border, and on a write to the table of another folder', async ({ sandbox }) => {
  for (const path of ['.oxlintrc.json', 'package.json', 'scripts'])
    cpSync(join(REPOSITORY, path), join(sandbox.project, path), { recursive: true });
  const file = sandbox.write(
    'demo/worker/jobs/bad.ts',
    [
      "export { wrap } from '../recall/render.ts';",
      "export const later = import('../http/port.ts');",
      "export type Later = typeof import('../mcp/tool.ts');",
      'export const sql = (id: number): string => `UPDATE memories SET pinned = ${id}`;',
    ].join('\n'),
  );
  const linter = join(REPOSITORY, 'node_modules/oxlint/bin/oxlint');
  const { code, stdout } = await run(sandbox, process.execPath, ['--import', import.meta.resolve('tsx'), linter, file]);
  expect(code).toBe(1);
  for (const folder of ['recall', 'http', 'mcp']) expect(stdout).toContain(`may not import worker/${folder}`);
  expect(stdout).toContain('memories is written only by worker/memory');
});
