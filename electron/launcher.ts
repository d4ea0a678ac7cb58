import { app } from 'electron';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../worker/core/install.ts';
import { ownAppImage } from '../worker/core/app-image.ts';

/** In a packaged app, the script that is its `cairn` command. An AppImage's own files move at every start. */
export function packagedLauncher(): string {
  if (process.platform === 'linux')
    return ownAppImage(process.env, process.execPath) ?? join(dirname(process.execPath), 'cairn');
  return join(process.resourcesPath, process.platform === 'win32' ? 'cairn.cmd' : 'cairn');
}

/** The arguments that make Electron's executable open this app. */
export function appArguments(): string[] {
  return app.isPackaged ? [] : [PACKAGE_ROOT];
}
