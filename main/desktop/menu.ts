import { Menu } from 'electron';
import type { MainWindow } from './window';

/** Mostly here for its shortcuts: copy, paste, zoom, close and quit. */
export function installMenu(window: MainWindow): void {
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        label: 'Tidemark',
        submenu: [
          { label: 'Settings', accelerator: 'CmdOrCtrl+,', click: () => window.show('settings') },
          { type: 'separator' },
          { role: 'close' },
          { role: 'quit' },
        ],
      },
      { role: 'editMenu' },
      { label: 'View', submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }] },
    ]),
  );
}
