import { ipcMain } from 'electron';
import { hostRequests } from '../worker/contract/host.ts';
import { dispatcher, reasonOf, type HandlersOf, type Reply } from '../worker/contract/rpc.ts';
import type { Log } from '../worker/core/log.ts';
import { REQUEST_CHANNEL } from './channels.ts';
import { isOurs } from './page.ts';
import type { AppWindow } from './window.ts';
import type { WorkerHost } from './worker-host.ts';

/** Answers the top frame of the app's own window, and nobody else. Each dispatcher checks its arguments. */
export function answerWindow(
  window: AppWindow,
  host: WorkerHost,
  handlers: HandlersOf<typeof hostRequests>,
  log: Log,
): void {
  const askHost = dispatcher(hostRequests, handlers, (error) => {
    log.bug(error);
    return reasonOf(error);
  });
  ipcMain.handle(REQUEST_CHANNEL, async ({ senderFrame }, name: unknown, args: unknown): Promise<Reply<unknown>> => {
    if (!senderFrame || senderFrame !== window.current?.webContents.mainFrame || !isOurs(senderFrame.url)) {
      return { ok: false, reason: "Only Cairn's own window may ask." };
    }
    if (typeof name !== 'string') return { ok: false, reason: 'A request needs a name.' };
    // The worker's export takes a path, and only the user may choose one: `host.export` asks.
    const forHost = name.startsWith('host.') || name === 'export';
    return forHost ? askHost(name as never, args as never) : host.request(name as never, args as never);
  });
}
