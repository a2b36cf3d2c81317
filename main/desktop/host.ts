import { setTimeout as sleep } from 'node:timers/promises';
import { app, Notification, powerMonitor, shell } from 'electron';
import { Failed } from '../../core/rules/failures/failed';
import { SECOND } from '../../core/rules/time';
import { pathIn } from '../../core/store/files/home';
import { statIfExists } from '../../core/store/files/read';
import { nodeNotifier } from '../service/channels/node-notifier';
import { escapeBody } from '../service/channels/notifier';
import { systemKeyring } from '../service/channels/secret';
import type { Host, Notifier } from '../service/runtime/host';
import { setStartAtLogin } from './login-item';
import type { MainWindow } from './window';

const AWAY_AFTER_SECONDS = 300;

function electronNotifier(): Notifier {
  // A notification that is garbage-collected no longer reports clicks.
  const recent: Notification[] = [];
  return ({ title, body, onClick, onClose, isSilent, actions, withdrawal }) =>
    new Promise((resolve, reject) => {
      if (!Notification.isSupported()) return reject(new Failed({ code: 'no-notifications' }));
      if (withdrawal?.aborted) return resolve();
      const buttons = actions.map(({ label }) => ({ type: 'button' as const, text: label }));
      const notification = new Notification({
        title,
        body: escapeBody(body),
        actions: buttons,
        silent: isSilent ?? false,
      });
      // Not every system also says that a notification which was pressed has closed.
      const answer = (run?: () => void): void => {
        onClose?.();
        run?.();
      };
      recent.unshift(notification);
      recent.splice(10);
      withdrawal?.addEventListener('abort', () => notification.close());
      setTimeout(() => reject(new Failed({ code: 'notification-unanswered' })), 10 * SECOND).unref();
      notification
        .on('show', () => resolve())
        .on('failed', (_, cause) => reject(new Failed({ code: 'quoted', text: cause })))
        .on('close', () => onClose?.())
        .on('click', () => answer(onClick))
        .on('action', (_, index) => answer(actions[index]?.run))
        .show();
    });
}

export function desktopHost(window: MainWindow, home: string): Host {
  const notifiers = [nodeNotifier({ hasButtons: true }), electronNotifier()];
  // Electron's own need an installed app on Windows and a signed one on macOS, where they report failure otherwise.
  const prefersElectron = app.isPackaged && process.platform !== 'linux';
  return {
    kind: 'desktop',
    notifiers: prefersElectron ? notifiers.toReversed() : notifiers,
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
