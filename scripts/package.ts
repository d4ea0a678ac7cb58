// npm run package -- [--out FOLDER] [TARGET…]. With no target named, it builds those that this machine can.
import { build, Platform } from 'electron-builder';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import which from 'which';
import { reasonOf } from '../worker/contract/rpc.ts';
import { builderConfig, TARGETS } from './builder-config.ts';
import { supplyDebianPackages } from './debian-packages.ts';
import { electronRuntime } from './electron-runtime.ts';
import { stage } from './stage.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'release' } },
});
const targets = positionals.length > 0 ? positionals : (TARGETS[process.platform] ?? []);

// electron-builder fetches its archiver from GitHub unless it is given one.
const find = (name: string): string | null => which.sync(name, { nothrow: true });
const findArchiver = (): string | null => find('7zz') ?? find('7za');
if (!findArchiver() && process.getuid?.() === 0 && find('apt-get')) {
  supplyDebianPackages(['7zip'], 'Packaging needs an archiver.');
}
const archiver = findArchiver();
if (archiver) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= archiver;

electronRuntime();
const staged = mkdtempSync(join(tmpdir(), 'cairn-stage-'));
const report: string[] = [];
let built = 0;
try {
  stage(staged);
  for (const target of targets) {
    try {
      const files = await build({
        projectDir: staged,
        targets: Platform.current().createTarget(target),
        config: builderConfig(resolve(values.out)),
        publish: 'never',
      });
      report.push(`${target}: ${files.join(', ')}`);
      built++;
    } catch (error) {
      report.push(`${target}: NOT BUILT. ${reasonOf(error)}`);
    }
  }
} finally {
  rmSync(staged, { recursive: true });
}
console.log(`\n${report.join('\n')}`);
process.exit(built >= Math.max(positionals.length, 1) ? 0 : 1);
