/** Windows shows a notification only if this matches the installer's shortcut. */
export const APP_ID = 'app.cairn.desktop';
