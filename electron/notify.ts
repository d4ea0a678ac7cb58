import { app, Notification } from 'electron';
import type { Log } from '../worker/core/log.ts';
import { APP_ICON } from './icons.ts';

/** A notification that is garbage-collected no longer hears its click. There is one for each title at most. */
const shown = new Map<string, Notification>();

export function notify(log: Log, title: string, body: string, onClick: () => void): void {
  // Linux desktops read the body as markup, and a reason can quote a provider's reply.
  const text = process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
  const notification = new Notification({ title, body: text, icon: APP_ICON }).on('click', onClick);
  notification.on('failed', (_, reason) => {
    log.warn('notification failed', { title, reason });
    app.dock?.bounce();
  });
  shown.get(title)?.close();
  shown.set(title, notification);
  notification.show();
}
