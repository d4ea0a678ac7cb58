import { app } from 'electron';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../worker/core/install.ts';

/** In a packaged app, the script that is its `cairn` command. An AppImage's own files move at every start. */
export function packagedLauncher(): string {
  if (process.platform === 'linux') return process.env.APPIMAGE ?? join(dirname(process.execPath), 'cairn');
  return join(process.resourcesPath, process.platform === 'win32' ? 'cairn.cmd' : 'cairn');
}

/** The arguments that make Electron's executable open this app. */
export function appArguments(): string[] {
  return app.isPackaged ? [] : [PACKAGE_ROOT];
}
