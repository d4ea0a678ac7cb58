import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge } from '../worker/contract/host.ts';
import { EVENT_CHANNEL, LISTENING_CHANNEL, REQUEST_CHANNEL } from './channels.ts';

// Every view subscribes for itself.
ipcRenderer.setMaxListeners(0);

const bridge: Bridge = {
  request: (name, args) => ipcRenderer.invoke(REQUEST_CHANNEL, name, args),
  on(name, listener) {
    // Electron's own event object stays here: it would hand the page all of IPC.
    const relay = (_: unknown, sent: string, event: unknown): void => {
      if (sent === name) listener(event as never);
    };
    ipcRenderer.on(EVENT_CHANNEL, relay);
    if (name === 'command') ipcRenderer.send(LISTENING_CHANNEL);
    return () => void ipcRenderer.off(EVENT_CHANNEL, relay);
  },
};

contextBridge.exposeInMainWorld('cairn', bridge);
