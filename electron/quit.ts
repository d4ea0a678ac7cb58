import { app } from 'electron';
import { ownAppImage } from '../worker/core/app-image.ts';
import type { WorkerHost } from './worker-host.ts';

/** An orderly exit would wait for a stuck thread. The store is safe, and children end with their lifelines. */
function endProcess(): void {
  process.kill(process.pid, 'SIGKILL');
}

export function relaunch(): void {
  // An AppImage's own files are gone once it has exited.
  const execPath = ownAppImage(process.env, process.execPath);
  app.relaunch(execPath ? { execPath, args: process.argv.slice(1) } : undefined);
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
