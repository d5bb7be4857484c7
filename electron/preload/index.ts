import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { AppEvent, Bridge } from '../../shared/api.ts';

const bridge: Bridge = {
  invoke: (method, args) => ipcRenderer.invoke('invoke', method, args),
  subscribe: (listener) => void ipcRenderer.on('event', (_event, event: AppEvent) => listener(event)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  desktop: {
    run: (id) => ipcRenderer.send('run', id),
    enable: (ids) => ipcRenderer.send('enable', ids),
  },
};

contextBridge.exposeInMainWorld('tapline', bridge);
