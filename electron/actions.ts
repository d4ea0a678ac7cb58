import type { Command } from '../worker/contract/host.ts';

/** What the menu, the tray and a notification can set off. */
export interface Actions {
  open(command?: Command): void;
  pauseCapture(paused: boolean): void;
  quit(): void;
  restartWorker(): void;
  showLogs(): void;
}
