import { join } from 'node:path';

export const TRAY_ICONS = ['idle', 'working', 'paused', 'failing'] as const;
export type TrayIcon = (typeof TRAY_ICONS)[number];

export const APP_ICON = join(import.meta.dirname, 'icons/app.png');

/** macOS tints an image named …Template to suit its menu bar. Elsewhere one coloured image suits light and dark. */
export function trayIconPath(icon: TrayIcon): string {
  return join(import.meta.dirname, `icons/${icon}${process.platform === 'darwin' ? 'Template' : ''}.png`);
}
