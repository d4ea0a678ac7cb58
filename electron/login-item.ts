import { app } from 'electron';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FOLDER_VARIABLES } from '../worker/agents/kit/variables.ts';
import { Refusal } from '../worker/contract/rpc.ts';
import { writeWhole } from '../worker/core/files.ts';
import type { Paths } from '../worker/core/paths.ts';
import { appArguments, packagedLauncher } from './launcher.ts';

const HIDDEN = '--hidden';

/** Started at login, Cairn stays in the tray. */
export function startsHidden(argv: string[]): boolean {
  return argv.includes(HIDDEN);
}

export function openedAtLogin(): boolean {
  return startsHidden(process.argv) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);
}

export function setStartAtLogin(paths: Paths, openAtLogin: boolean, platform = process.platform): void {
  if (platform === 'linux') setAutostartEntry(paths, openAtLogin);
  else if (platform === 'darwin') setMacLoginItem(openAtLogin);
  // Electron quotes each argument itself.
  else app.setLoginItemSettings({ openAtLogin, args: [...appArguments(), HIDDEN] });
}

/** When macOS turns a login item down, only its status says so. */
function setMacLoginItem(openAtLogin: boolean): void {
  // macOS takes no arguments for a login item, so it would open a bare Electron.
  if (openAtLogin && !app.isPackaged) throw new Refusal('On macOS, only the packaged app can start at login.');
  app.setLoginItemSettings({ openAtLogin });
  const { status } = app.getLoginItemSettings();
  if (!openAtLogin || status === 'enabled') return;
  throw new Refusal(
    status === 'requires-approval'
      ? 'Allow Cairn in System Settings, under General, Login Items.'
      : 'macOS did not accept the login item. Move Cairn to Applications, and open it from there.',
  );
}

/** Electron has no login items on Linux, where desktops read the XDG autostart folder. */
function setAutostartEntry(paths: Paths, wanted: boolean): void {
  const entry = join(process.env.XDG_CONFIG_HOME || join(paths.userHome, '.config'), 'autostart/cairn.desktop');
  if (!wanted) return rmSync(entry, { force: true });
  const program = app.isPackaged ? [packagedLauncher()] : [process.execPath, ...appArguments()];
  // A desktop session lacks what the user's shell sets.
  const agents = FOLDER_VARIABLES.flatMap((name) => (process.env[name] ? `${name}=${resolve(process.env[name])}` : []));
  const command = ['env', `CAIRN_HOME=${paths.data}`, ...agents, ...program, HIDDEN].map(execArgument).join(' ');
  mkdirSync(dirname(entry), { recursive: true });
  writeWhole(entry, `[Desktop Entry]\nType=Application\nName=Cairn\nExec=${command}\nTerminal=false\n`);
}

/** The Desktop Entry format escapes twice: once for the command line, and once as a string. */
function execArgument(arg: string): string {
  return `"${arg.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%');
}
