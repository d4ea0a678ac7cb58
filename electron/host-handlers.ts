import { app, clipboard, dialog, shell, type BrowserWindow } from 'electron';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { HostInfo, hostRequests } from '../worker/contract/host.ts';
import { Refusal, valueOf, type HandlersOf } from '../worker/contract/rpc.ts';
import { dayOf } from '../worker/contract/wording.ts';
import { gitUserName } from '../worker/core/git-user.ts';
import { VERSION } from '../worker/core/install.ts';
import type { Paths } from '../worker/core/paths.ts';
import { commandState, installCommand } from './command.ts';
import type { SavedKeys } from './keys.ts';
import { takeOver } from './take-over.ts';
import type { AppWindow } from './window.ts';
import type { WorkerHost } from './worker-host.ts';

const EXPORT_FILES = {
  jsonl: { name: 'JSON Lines', extension: 'jsonl' },
  markdown: { name: 'Markdown', extension: 'md' },
  shared: { name: 'Markdown', extension: 'md' },
};

interface Parts {
  paths: Paths;
  host: WorkerHost;
  window: AppWindow;
  savedKeys: SavedKeys;
}

/** What the main process does for the window. It also keeps the window's HostInfo current. */
export function hostHandlers({ paths, host, window, savedKeys }: Parts): HandlersOf<typeof hostRequests> {
  const info = (): HostInfo => ({
    version: VERSION,
    platform: process.platform,
    dataFolder: paths.data,
    worker: host.state,
    keys: savedKeys.sources(),
    command: commandState(paths),
  });
  const announce = (): void => window.send('host', info());
  host.on('state', announce);

  const parent = (): BrowserWindow => {
    if (!window.current) throw new Refusal('The window is closed.');
    return window.current;
  };

  return {
    'host.info': info,
    'host.restartWorker': () => host.restart(),
    'host.takeOver': () => takeOver(host, paths),
    'host.saveKey'({ provider, key }) {
      savedKeys.save(provider, key);
      host.setKeys(savedKeys.keys);
      announce();
    },
    async 'host.pickPaths'({ pick }) {
      const { canceled, filePaths } = await dialog.showOpenDialog(parent(), {
        defaultPath: paths.userHome,
        properties: [pick === 'files' ? 'openFile' : 'openDirectory', 'multiSelections'],
      });
      return canceled ? [] : filePaths;
    },
    async 'host.export'(wanted) {
      const { name, extension } = EXPORT_FILES[wanted.format];
      const { canceled, filePath: path } = await dialog.showSaveDialog(parent(), {
        defaultPath: join(app.getPath('documents'), `cairn-${dayOf(Date.now())}.${extension}`),
        filters: [{ name, extensions: [extension] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (canceled) return null;
      return { path, ...valueOf(await host.request('export', { ...wanted, path })) };
    },
    'host.userName': async () => (await gitUserName()) ?? '',
    'host.holdsText'({ holds }) {
      window.holdsText = holds;
    },
    'host.openLink': ({ url }) => shell.openExternal(url),
    'host.copy': ({ text }) => clipboard.writeText(text),
    async 'host.showLogs'() {
      mkdirSync(paths.logs, { recursive: true });
      const failure = await shell.openPath(paths.logs);
      if (failure) throw new Refusal(`${paths.logs} could not be opened: ${failure}`);
    },
    'host.installCommand'() {
      const path = installCommand(paths);
      announce();
      return { path };
    },
  };
}
