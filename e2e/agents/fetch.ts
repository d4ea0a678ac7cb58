import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { REPOSITORY } from '../support/sandbox.ts';

/** The node_modules of one pinned package, which is fetched once. No install script is run. */
export async function fetched(spec: string): Promise<string> {
  const folder = join(REPOSITORY, 'node_modules/.cache/cairn/agents', spec.replaceAll('/', '+'));
  if (!existsSync(folder)) {
    // Several tests may ask at once, so each fills a folder of its own.
    mkdirSync(dirname(folder), { recursive: true });
    const own = mkdtempSync(`${folder}-`);
    try {
      const args = ['install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund', spec];
      await promisify(execFile)('npm', args, { cwd: own, shell: process.platform === 'win32' });
      if (!existsSync(folder)) renameSync(own, folder);
    } finally {
      rmSync(own, { recursive: true, force: true });
    }
  }
  return join(folder, 'node_modules');
}
