// Loaded into the main process ahead of the app. It keeps what the app hands to the desktop, which Electron has no
// way to read back, and holds back what would disturb the desktop of someone who runs the tests.
const { Notification, shell, Tray } = require('electron') as typeof import('electron');

const seen: typeof desktop = (globalThis.desktop = { icon: '', notifications: [], links: [] });

Tray.prototype.setContextMenu = new Proxy(Reflect.get(Tray.prototype, 'setContextMenu'), {
  apply: (set, tray, [menu]: [Electron.Menu]) => set.call(tray, (seen.menu = menu)),
});
Tray.prototype.setImage = new Proxy(Reflect.get(Tray.prototype, 'setImage'), {
  apply: (set, tray, [path]: [string]) => set.call(tray, (seen.icon = path)),
});
Notification.prototype.show = function (this: Electron.Notification) {
  seen.notifications.push(this);
};
shell.openExternal = async (url) => void seen.links.push(url);
