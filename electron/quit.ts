import { app } from 'electron';
import type { WorkerHost } from './worker-host.ts';

/** An orderly exit would wait for a stuck thread. The store is safe, and children end with their lifelines. */
function endProcess(): void {
  process.kill(process.pid, 'SIGKILL');
}

export function relaunch(): void {
  // An AppImage's own files are gone once it has exited.
  const { APPIMAGE } = process.env;
  app.relaunch(APPIMAGE && app.isPackaged ? { execPath: APPIMAGE, args: process.argv.slice(1) } : undefined);
  endProcess();
}

/** The app outlives its window, and ends only after its worker has. */
export function quitAfterWorker(host: WorkerHost): void {
  app.on('window-all-closed', () => {});
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    closing ??= host.close().then((ended) => (ended ? app.exit() : endProcess()));
  });
}
