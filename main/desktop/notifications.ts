// Electron's own notifications, and what each system needs before the first.
import { setTimeout as sleep } from 'node:timers/promises';
import { app, Notification } from 'electron';
import { Failed } from '../../core/rules/failures/failed';
import { SECOND } from '../../core/rules/time';
import { APP_ID, escapeBody, failureWindow } from '../service/channels/notifier';
import { askToNotify } from '../service/channels/system/mac-permission';
import type { Notice, Notifier } from '../service/runtime/host';
import { notifierOrder } from './platform';
import type { MainWindow } from './window';

/** Windows finds the app by this when a toast is clicked. Electron would make up a new one at each start. */
const TOAST_ACTIVATOR = '{5D0C3B7E-8A41-4F6B-9C27-E1B64A90D3F8}';

/** Before the app is ready. The login item goes by the same name. */
export function nameApp(): void {
  if (process.platform !== 'win32') return;
  app.setAppUserModelId(APP_ID);
  app.setToastActivatorCLSID(TOAST_ACTIVATOR);
}

export function prepareNotifications(window: MainWindow): void {
  if (!notifierOrder(process.platform, app.isPackaged).includes('electron')) return;
  // This also hears of a toast that is from before a restart.
  if (process.platform === 'win32') Notification.handleActivation(({ type }) => type === 'click' && window.show());
  // Somebody has opened the window, and so is there to answer. Electron asks when it is first used.
  app.once('browser-window-created', async () => {
    if ((await askToNotify(process.platform)) === 'unknown') Notification.isSupported();
  });
}

export function electronNotifier(): Notifier {
  // A notification that is garbage-collected no longer reports clicks.
  const recent: Notification[] = [];

  function follow(notification: Notification, { onClick, onClose, actions }: Notice, onGone: () => void): void {
    // Not every system also says that a notification which was pressed has closed.
    const answer = (run?: () => void): void => {
      onGone();
      onClose?.();
      run?.();
    };
    recent.unshift(notification);
    recent.splice(20);
    notification
      .on('close', () => answer())
      .on('click', () => answer(onClick))
      .on('action', (_, index) => answer(actions[index]?.run));
  }

  /** "show" means only that it was handed over. Windows may still report a failure, and macOS may drop it unsaid. */
  async function confirm({ id }: Notification, notice: Notice): Promise<void> {
    if (process.platform === 'linux') return;
    await sleep(failureWindow(process.platform === 'win32'));
    if (process.platform !== 'darwin') return;
    const listed = (await Notification.getHistory()).find((other) => other.id === id);
    if (!listed) throw new Failed({ code: 'notifications-off' });
    follow(listed, notice, () => {});
  }

  return (notice) =>
    new Promise((resolve, reject) => {
      const { title, body, isSilent = false, actions, withdrawal } = notice;
      if (!Notification.isSupported()) return reject(new Failed({ code: 'no-notifications' }));
      if (withdrawal?.aborted) return resolve();
      const buttons = actions.map(({ label }) => ({ type: 'button' as const, text: label }));
      const notification = new Notification({ title, body: escapeBody(body), actions: buttons, silent: isSilent });
      follow(notification, notice, resolve);
      withdrawal?.addEventListener('abort', () => notification.close());
      setTimeout(() => reject(new Failed({ code: 'notification-unanswered' })), 15 * SECOND).unref();
      notification
        .on('show', () => confirm(notification, notice).then(resolve, reject))
        .on('failed', (_, cause) => reject(new Failed({ code: 'quoted', text: cause })))
        .show();
    });
}
