import { app, Menu, type ContextMenuParams, type MenuItemConstructorOptions as Item } from 'electron';
import { VIEWS, type Command } from '../worker/contract/host.ts';
import type { Actions } from './actions.ts';

const separator: Item = { type: 'separator' };

export function appMenu(actions: Actions): Menu {
  const mac = process.platform === 'darwin';
  const only = (shown: boolean, ...items: Item[]): Item[] => (shown ? items : []);
  const opens = (label: string, command: Command, key?: string): Item => ({
    label,
    accelerator: key && `CmdOrCtrl+${key}`,
    click: () => actions.open(command),
  });
  const settings = opens('Settings…', 'settings', ',');
  // The role `quit` would not ask about typed text.
  const quit: Item = {
    label: mac ? `Quit ${app.name}` : 'Quit',
    accelerator: 'CmdOrCtrl+Q',
    click: () => actions.quit(),
  };
  const views = VIEWS.map((view, at) => opens(view.charAt(0).toUpperCase() + view.slice(1), view, String(at + 1)));

  return Menu.buildFromTemplate([
    ...only(mac, {
      label: app.name,
      submenu: [
        { role: 'about' },
        separator,
        settings,
        separator,
        { role: 'services' },
        separator,
        { role: 'hide' },
        { role: 'hideOthers' },
        { role: 'unhide' },
        separator,
        quit,
      ],
    }),
    {
      label: '&File',
      submenu: [
        opens('New memory…', 'new-memory', 'N'),
        separator,
        opens('Import history…', 'import-history'),
        opens('Import notes…', 'import-notes'),
        opens('Export…', 'export'),
        separator,
        ...only(!mac, settings, separator),
        { role: 'close' },
        ...only(!mac, quit),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        opens('Command palette…', 'palette', 'K'),
        opens('Search memory', 'find', 'F'),
        separator,
        ...views,
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        ...only(!app.isPackaged, separator, { role: 'toggleDevTools' }),
      ],
    },
    ...only(mac, { role: 'windowMenu' }),
    {
      role: 'help',
      submenu: [
        { label: 'Restart worker', click: () => actions.restartWorker() },
        { label: 'Show logs', click: () => actions.showLogs() },
        ...only(!mac, separator, { role: 'about' }),
      ],
    },
  ]);
}

/** For a right click on a field or on selected text. */
export function editMenu({ isEditable, selectionText }: ContextMenuParams): Menu | undefined {
  if (isEditable)
    return Menu.buildFromTemplate([{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }]);
  return selectionText ? Menu.buildFromTemplate([{ role: 'copy' }]) : undefined;
}
