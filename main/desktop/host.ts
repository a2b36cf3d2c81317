import { setTimeout as sleep } from 'node:timers/promises';
import { app, powerMonitor, shell } from 'electron';
import { Failed } from '../../core/rules/failures/failed';
import { SECOND } from '../../core/rules/time';
import { pathIn } from '../../core/store/files/home';
import { statIfExists } from '../../core/store/files/read';
import { nodeNotifier } from '../service/channels/node-notifier';
import { APP_ID } from '../service/channels/notifier';
import { systemKeyring } from '../service/channels/secret';
import type { Host } from '../service/runtime/host';
import { setStartAtLogin } from './login-item';
import { electronNotifier } from './notifications';
import { notifierOrder } from './platform';
import type { MainWindow } from './window';

const AWAY_AFTER_SECONDS = 300;

export function desktopHost(window: MainWindow, home: string): Host {
  // Windows knows the app's id only once a package has registered it.
  const appId = app.isPackaged ? APP_ID : undefined;
  const notifiers = { system: nodeNotifier({ hasButtons: true, appId }), electron: electronNotifier() };
  return {
    kind: 'desktop',
    notifiers: notifierOrder(process.platform, app.isPackaged).map((name) => notifiers[name]),
    keyring: systemKeyring,
    async openFile(path) {
      // On Linux the answer may come only when the editor is closed.
      const detail = await Promise.race([shell.openPath(path), sleep(SECOND, '')]);
      if (detail) throw new Failed({ code: 'not-opened', path, detail });
    },
    // Where the system cannot tell, it is better to send.
    isAway: () => powerMonitor.getSystemIdleState(AWAY_AFTER_SECONDS) !== 'active',
    show: (route) => window.show(route),
    setStartAtLogin: statIfExists(pathIn(home, 'sampleMarker')) ? undefined : setStartAtLogin,
  };
}
