import { app, Menu, nativeTheme, powerMonitor, session } from 'electron';
import { join } from 'node:path';
import { hubOf } from '../worker/search-engine/model.ts';
import { onLauncherKilled } from './hand-over.ts';
import { reasonOf, Refusal, valueOf } from '../worker/contract/rpc.ts';
import { systemClock } from '../worker/core/clock.ts';
import { fileLog, type Log } from '../worker/core/log.ts';
import { pathsFor, type Paths } from '../worker/core/paths.ts';
import type { Actions } from './actions.ts';
import { refreshCommand } from './command.ts';
import { followWorker } from './follow-worker.ts';
import { newTroubles } from './health.ts';
import { hostHandlers } from './host-handlers.ts';
import { APP_ID } from './identity.ts';
import { answerWindow } from './ipc.ts';
import { SavedKeys } from './keys.ts';
import { openedAtLogin, setStartAtLogin, startsHidden } from './login-item.ts';
import { appMenu } from './menu.ts';
import { notify } from './notify.ts';
import { confinePages, servePage } from './page.ts';
import { quitAfterWorker, relaunch } from './quit.ts';
import { proxyAddress } from './system-proxy.ts';
import { createTray } from './tray.ts';
import { userDataFolder } from './user-data.ts';
import { AppWindow } from './window.ts';
import { WorkerHost } from './worker-host.ts';

function run(paths: Paths, log: Log, host: WorkerHost): void {
  const savedKeys = new SavedKeys(app.getPath('userData'), log);
  host.setKeys(savedKeys.keys);

  const window = new AppWindow(log);
  const handlers = hostHandlers({ paths, host, window, savedKeys });
  answerWindow(window, host, handlers, log);
  host.on('event', ({ name, event }) => window.send(name, event));

  /** For work that no window is waiting on, so that its failure is still seen. */
  const attempt = (what: string, work: () => unknown): void =>
    void Promise.resolve()
      .then(work)
      .catch((error: unknown) => {
        if (!(error instanceof Refusal)) log.bug(error);
        notify(log, `Cairn could not ${what}`, reasonOf(error), () => window.open());
      });
  const actions: Actions = {
    open: (command) => window.open(command),
    quit: () => attempt('quit', () => window.quitIfConfirmed()),
    restartWorker: () => attempt('restart its worker', () => host.restart()),
    showLogs: () => attempt('show its logs', () => handlers['host.showLogs']({})),
    pauseCapture: (paused) =>
      attempt(paused ? 'pause capture' : 'resume capture', async () =>
        valueOf(await host.request('capture.pause', { paused })),
      ),
  };

  servePage();
  Menu.setApplicationMenu(appMenu(actions));
  if (!openedAtLogin()) window.open();
  app.on('activate', () => window.open());
  app.on('second-instance', (_, argv) => startsHidden(argv) || window.open());
  powerMonitor.on('resume', () => host.rescan());

  const updateTray = createTray(actions, { worker: host.state, status: undefined });
  const untold = newTroubles();
  let startAtLogin = false;
  followWorker(host, {
    onCondition(condition) {
      updateTray(condition);
      for (const { title, body, opens } of untold(condition)) notify(log, title, body, () => window.open(opens));
    },
    onSettings({ app: settings, observer }) {
      if (savedKeys.baseUrl !== observer.baseUrl) {
        savedKeys.baseUrl = observer.baseUrl;
        attempt('show which key is used', async () => window.send('host', await handlers['host.info']({})));
      }
      nativeTheme.themeSource = settings.theme;
      if (settings.startAtLogin === startAtLogin) return;
      startAtLogin = settings.startAtLogin;
      attempt('change whether it starts at login', () => setStartAtLogin(paths, settings.startAtLogin));
    },
  });

  // An app that the desktop starts has none of the shell's proxy variables.
  attempt('find the proxy', async () =>
    host.setProxy(proxyAddress(await session.defaultSession.resolveProxy(hubOf(process.env)))),
  );
  attempt('update the cairn command', () => refreshCommand(paths));
  if (savedKeys.unreadable.length > 0) {
    const advice = 'Unlock the keychain and reopen Cairn, or save the key again.';
    notify(log, 'Cairn could not read its saved key', advice, () => window.open('settings'));
  }
}

const paths = pathsFor(process.env);
app.setPath('userData', userDataFolder(paths));
if (app.requestSingleInstanceLock()) {
  const log = fileLog(paths.logs, () => 'info');
  const script = join(import.meta.dirname, 'thread.js');
  const host = new WorkerHost({ script, env: process.env, log, clock: systemClock, onStuck: relaunch });
  quitAfterWorker(host);
  // Keeps Electron from building a menu of its own first.
  Menu.setApplicationMenu(null);
  // Without the installer's shortcut, Windows shows notifications only under the executable's path.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  onLauncherKilled(() => app.quit());
  confinePages();
  // Not awaited: Electron becomes ready only after this module has run to its end.
  void app.whenReady().then(() => run(paths, log, host));
} else {
  console.error(`Cairn is already open on ${paths.data}.`);
  app.exit();
}
