import { contextBridge, type IpcRendererEvent, ipcRenderer } from 'electron';
import type { DesktopBridge, Push } from '../core/rules/api/contract';
import { CALL_CHANNEL, PUSH_CHANNEL } from '../core/rules/api/routes';

const bridge: DesktopBridge = {
  call: (method, input) => ipcRenderer.invoke(CALL_CHANNEL, method, input),
  subscribe(listener) {
    const relay = (_: IpcRendererEvent, push: Push): void => listener(push);
    ipcRenderer.on(PUSH_CHANNEL, relay);
    return () => void ipcRenderer.off(PUSH_CHANNEL, relay);
  },
};

contextBridge.exposeInMainWorld('tidemark', bridge);
