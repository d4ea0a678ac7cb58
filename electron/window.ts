import { app, BrowserWindow, dialog, nativeTheme } from 'electron';
import { join } from 'node:path';
import type { Command, WindowEvents } from '../worker/contract/host.ts';
import type { Log } from '../worker/core/log.ts';
import { EVENT_CHANNEL, LISTENING_CHANNEL } from './channels.ts';
import { APP_ICON } from './icons.ts';
import { editMenu } from './menu.ts';
import { notify } from './notify.ts';
import { PAGE_URL } from './page.ts';
import { readPlace, writePlace } from './window-place.ts';

/** The app's one window. Closing it destroys it, which frees its renderer; opening makes a new one. */
export class AppWindow {
  current: BrowserWindow | undefined;
  /** The page has typed text that is not saved. */
  holdsText = false;
  readonly #log: Log;
  #quitting = false;
  #listening = false;
  #heldCommand: Command | undefined;

  constructor(log: Log) {
    this.#log = log;
    // A quit may come from the system or from a command, where nobody is there to answer.
    app.on('before-quit', () => (this.#quitting = true));
  }

  /** Brings it to the front. A command waits until the page listens. */
  open(command?: Command): void {
    if (this.current?.isMinimized()) this.current.restore();
    this.current?.show();
    this.current ??= this.#create();
    this.#heldCommand = command ?? this.#heldCommand;
    this.#deliverCommand();
  }

  /** For a quit that the user chose in a menu. */
  async quitIfConfirmed(): Promise<void> {
    const window = this.current;
    if (window && this.holdsText) {
      this.open();
      if (!(await confirmDiscard(window, 'quit'))) return;
    }
    app.quit();
  }

  send<Name extends keyof WindowEvents>(name: Name, event: WindowEvents[Name]): void {
    if (this.current?.webContents.isDestroyed() === false) this.current.webContents.send(EVENT_CHANNEL, name, event);
  }

  #create(): BrowserWindow {
    const placeFile = join(app.getPath('userData'), 'window.json');
    const place = readPlace(placeFile, this.#log);
    const window = new BrowserWindow({
      ...place.bounds,
      minWidth: 900,
      minHeight: 600,
      title: app.name,
      icon: process.platform === 'linux' ? APP_ICON : undefined,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#131512' : '#f3f2ed',
      webPreferences: {
        preload: join(import.meta.dirname, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        webgl: false,
      },
    });
    if (place.maximized) window.maximize();
    window.on('close', (event) => {
      writePlace(placeFile, window, this.#log);
      if (!this.holdsText || this.#quitting) return;
      event.preventDefault();
      void this.#closeIfConfirmed(window);
    });
    window.on('closed', () => {
      this.current = undefined;
      this.holdsText = false;
      this.#listening = false;
    });

    const contents = window.webContents;
    contents.ipc.on(LISTENING_CHANNEL, () => {
      this.#listening = true;
      this.#deliverCommand();
    });
    contents.on('context-menu', (_, target) => editMenu(target)?.popup({ window }));
    // A blank frame would look like a hang.
    contents.on('render-process-gone', (_, { reason, exitCode }) => {
      this.#log.error('the window crashed', { reason, exitCode });
      setImmediate(() => window.destroy());
      notify(this.#log, "Cairn's window crashed", 'Cairn is still at work. Click to open a new one.', () =>
        this.open(),
      );
    });
    // Closing the window while it loads also rejects.
    window.loadURL(PAGE_URL).catch((error: unknown) => contents.isDestroyed() || this.#log.bug(error));
    return window;
  }

  async #closeIfConfirmed(window: BrowserWindow): Promise<void> {
    if (!(await confirmDiscard(window, 'close')) || window.isDestroyed()) return;
    this.holdsText = false;
    window.close();
  }

  #deliverCommand(): void {
    if (!this.#listening || !this.#heldCommand) return;
    this.send('command', this.#heldCommand);
    this.#heldCommand = undefined;
  }
}

async function confirmDiscard(window: BrowserWindow, then: 'close' | 'quit'): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'What you typed is not saved.',
    buttons: ['Keep editing', `Discard and ${then}`],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
