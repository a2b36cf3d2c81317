import { setTimeout as sleep } from 'node:timers/promises';
import { powerMonitor, shell } from 'electron';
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
import { prefersElectronNotifications } from './platform';
import type { MainWindow } from './window';

const AWAY_AFTER_SECONDS = 300;

export function desktopHost(window: MainWindow, home: string): Host {
  const notifiers = [nodeNotifier({ hasButtons: true, appId: APP_ID }), electronNotifier()];
  return {
    kind: 'desktop',
    notifiers: prefersElectronNotifications(process.platform) ? notifiers.toReversed() : notifiers,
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
