// Runs a script on Electron's Node, the runtime that ships. SQLite's addon crashes Node 20.
import { spawnSync } from 'node:child_process';
import { electronRuntime } from './electron-runtime.ts';

const { status } = spawnSync(electronRuntime(), process.argv.slice(2), {
  stdio: 'inherit',
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
});
process.exit(status ?? 1);
