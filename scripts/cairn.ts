// The launcher of the `cairn` command. It picks the runtime for the job, so it has to run on Node 20 and load as little as it can.
import module from 'node:module';
import { join } from 'node:path';
import { hasDisplay } from './display.ts';
import { handOver, onLauncherKilled } from '../electron/hand-over.ts';

/** The platform whose native libraries the build has copied. */
declare const BUILT_FOR: string;

/** What may come before a subcommand, or instead of one: desktops, debuggers and the login item pass these. */
const APP_SWITCH =
  /^--(hidden|no-sandbox|disable-gpu|ozone-platform(-hint)?|password-store|inspect|remote-debugging-port)(=|$)/;

/** SQLite's addon is built for Node-API 10, and crashes a Node that lacks it. */
const loadsSqlite = Number(process.versions.napi) >= 10;

async function main(): Promise<void> {
  const here = `${process.platform}-${process.arch}`;
  if (here !== BUILT_FOR)
    throw new Error(`This Cairn was built for ${BUILT_FOR}. Pack it on ${here}, or install it from its git URL.`);
  delete process.env.ELECTRON_RUN_AS_NODE;
  // Node 20 has none.
  module.enableCompileCache?.();
  onLauncherKilled(() => process.kill(process.pid, 'SIGKILL'));

  const given = process.argv.slice(2);
  const command = given.findIndex((arg) => !APP_SWITCH.test(arg));
  if (command >= 0) return runCommand(given.slice(command));
  if (hasDisplay()) return openApp(given);
  console.error('There is no display, so Cairn runs without its window, as `cairn serve`.');
  return runCommand(['serve']);
}

async function openApp(switches: string[]): Promise<void> {
  const { sandboxSwitches } = await import('./chromium-sandbox.ts');
  const electron = await findElectron();
  const sandbox = switches.includes('--no-sandbox') ? [] : sandboxSwitches(electron);
  const packaged = import.meta.dirname.includes('app.asar');
  await handOver(
    electron,
    [...sandbox, ...switches, ...(packaged ? [] : [join(import.meta.dirname, '..')])],
    process.env,
  );
}

/** Help, and a command that a live worker answers, need no SQLite and so no second process. */
async function runCommand(args: string[]): Promise<void> {
  const moveToElectron = async (): Promise<never> =>
    handOver(await findElectron(), [import.meta.filename, ...args], { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
  // This process waits for as long as `serve` runs, so it stays small. `mcp` cannot move once it has read a request.
  if (!loadsSqlite && (args[0] === 'serve' || args[0] === 'mcp') && !args.includes('--help')) return moveToElectron();
  const { runCli } = await import('../worker/cli/program.ts');
  await runCli(args, loadsSqlite ? undefined : moveToElectron);
}

async function findElectron(): Promise<string> {
  return (await import('./electron-runtime.ts')).electronRuntime();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
