// Runs `node ARGS`, on a virtual display where there is no real one.
import { spawnSync } from 'node:child_process';
import which from 'which';
import { supplyDebianPackages } from './debian-packages.ts';
import { hasDisplay } from './display.ts';
import { electronRuntime } from './electron-runtime.ts';

// Fetched once here, so that tests which run side by side do not each start a download.
electronRuntime();

const args = process.argv.slice(2);
if (hasDisplay()) process.exit(spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);

if (!['xvfb-run', 'xauth'].every((name) => which.sync(name, { nothrow: true }))) {
  supplyDebianPackages(['xvfb', 'xauth'], 'The tests need a virtual display.');
}
const screen = ['--auto-servernum', '--server-args=-screen 0 1600x1000x24'];
process.exit(spawnSync('xvfb-run', [...screen, process.execPath, ...args], { stdio: 'inherit' }).status ?? 1);
