// Notifications through the helper program that node-notifier picks for this system.
import { randomInt } from 'node:crypto';
import { Failed } from '../../../core/rules/failures/failed';
import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import { SECOND } from '../../../core/rules/time';
import type { Notice, Notifier } from '../runtime/host';
import { escapeBody, failureWindow } from './notifier';
import { macPermission, type Permission } from './system/mac-permission';
import { notifySend } from './system/notify-send';
import { snoreToast } from './system/snore-toast';
import { failureIn, type Show } from './system/toast';

type Library = typeof import('node-notifier').default;

export interface Helper {
  show: Show;
  /** With buttons, a helper answers only once the user does. If it has not failed by now, it is showing. */
  patience: number;
  escape?(body: string): string;
  permission?(): Promise<Permission>;
}

interface Options {
  /** Without them there are no clicks either, but libnotify before 0.7.10 can show nothing else. */
  hasButtons: boolean;
  appId?: string;
}

const throughLibrary =
  (library: Library): Show =>
  ({ id, title, message, buttons, isSilent }, onEnd) => {
    const options = {
      title,
      message,
      actions: buttons.length > 0 ? buttons : undefined,
      group: `${id}`,
      timeout: ATTEMPT_SPACING / SECOND,
      'app-name': 'Tidemark',
      ...(isSilent && { sound: false }),
    };
    library.notify(options, (error, response, metadata) =>
      onEnd({ failure: failureIn(error), button: metadata?.activationValue, isClicked: response === 'activate' }),
    );
    return () => library instanceof library.NotificationCenter && library.notify({ remove: `${id}` } as object);
  };

async function systemHelper({ hasButtons, appId }: Options): Promise<Helper> {
  const { default: library } = await import('node-notifier');
  if (library instanceof library.WindowsToaster) return { show: snoreToast(appId), patience: failureWindow(true) };
  const helper = { show: throughLibrary(library), patience: failureWindow(false) };
  if (library instanceof library.NotificationCenter) return { ...helper, permission: macPermission };
  return {
    ...helper,
    ...(hasButtons && { show: notifySend }),
    // notify-send also expands backslash escapes in the body.
    escape: (body) => escapeBody(body, 'linux').replaceAll('\\', '\\\\'),
  };
}

export async function notifyThrough(helper: Helper, notice: Notice, hasButtons: boolean): Promise<void> {
  const { title, body, onClick, onClose, isSilent = false, actions, withdrawal } = notice;
  const permission = (await helper.permission?.()) ?? 'given';
  if (permission === 'unknown') throw new Failed({ code: 'notification-unanswered' });
  if (permission !== 'given')
    throw new Failed({ code: permission === 'unasked' ? 'notifications-unasked' : 'notifications-off' });
  if (withdrawal?.aborted) return;
  const buttons = hasButtons ? [{ label: 'Open', run: onClick }, ...actions] : [];
  const message = helper.escape?.(body) ?? body;
  const toast = { id: randomInt(1, 2 ** 31), title, message, buttons: buttons.map(({ label }) => label), isSilent };
  await new Promise<void>((resolve, reject) => {
    const shown = setTimeout(resolve, helper.patience);
    const withdraw = helper.show(toast, ({ failure, button, isClicked }) => {
      clearTimeout(shown);
      if (failure) return reject(new Failed(failure));
      onClose?.();
      const pressed = buttons.find(({ label }) => label === button);
      if (pressed) pressed.run();
      else if (isClicked) onClick();
      resolve();
    });
    withdrawal?.addEventListener('abort', withdraw);
  });
}

export const nodeNotifier =
  (options: Options): Notifier =>
  async (notice) =>
    notifyThrough(await systemHelper(options), notice, options.hasButtons);
