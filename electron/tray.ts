import { app, Menu, Tray } from 'electron';
import type { Actions } from './actions.ts';
import { countsOf, headlineOf, iconOf, type Condition } from './health.ts';
import { trayIconPath, type TrayIcon } from './icons.ts';

/** A desktop redraws, and may close, an open menu at each change. */
const REDRAW_MS = 500;

/** Puts Cairn in the tray, and returns the function that tells it of a new condition. */
export function createTray(actions: Actions, first: Condition): (condition: Condition) => void {
  const tray = new Tray(trayIconPath('idle'));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => actions.open());

  let latest = first;
  let drawn: { icon: TrayIcon; text: string } | undefined;
  let resting = false;

  function draw(): void {
    const { status } = latest;
    const lines = [headlineOf(latest), ...(status ? [countsOf(status)] : [])];
    const icon = iconOf(latest);
    const text = `${lines.join()} ${status?.capturePaused}`;
    if (resting || tray.isDestroyed() || (icon === drawn?.icon && text === drawn.text)) return;

    if (icon !== drawn?.icon) tray.setImage(trayIconPath(icon));
    tray.setToolTip(`${app.name}: ${lines.join('\n')}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        ...lines.map((label) => ({ label, enabled: false })),
        { type: 'separator' },
        { label: 'Open', click: () => actions.open() },
        {
          label: 'Pause capture',
          type: 'checkbox',
          checked: status?.capturePaused ?? false,
          enabled: status !== undefined,
          click: ({ checked }) => actions.pauseCapture(checked),
        },
        { label: 'Restart worker', click: () => actions.restartWorker() },
        { type: 'separator' },
        { label: 'Quit', click: () => actions.quit() },
      ]),
    );
    drawn = { icon, text };
    resting = true;
    setTimeout(() => {
      resting = false;
      draw();
    }, REDRAW_MS);
  }

  draw();
  return (condition) => {
    latest = condition;
    draw();
  };
}
