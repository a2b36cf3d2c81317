import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { Failed } from '../../../core/rules/failures/failed';
import type { Failure } from '../../../core/rules/failures/failure';
import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import { SECOND } from '../../../core/rules/time';
import type { Notifier } from '../runtime/host';
import { escapeBody } from './notifier';

// With buttons, the helper program answers only once the user does. If it has not failed by now, it is showing.
const FAILURE_WINDOW = 1.5 * SECOND;

export const APP_ID = 'app.tidemark.desktop';

interface Toast {
  title: string;
  message: string;
  actions?: string[];
  sound?: false;
}

/** `chosen` is a button's label, or `activate` for the notification itself. */
type Answer = (error: unknown, chosen?: string) => void;

/** node-notifier hides this process, and interrupting it is the only way to close what it shows. */
function notifySend({ title, message, actions = [], sound }: Toast, answer: Answer): () => void {
  const buttons = actions.map((label, index) => `--action=${index}=${label}`);
  const hints = sound === false ? ['--hint=boolean:suppress-sound:true'] : [];
  const args = ['--app-name=Tidemark', `--expire-time=${ATTEMPT_SPACING}`, ...hints, ...buttons, '--', title, message];
  const child = execFile('notify-send', args, (error, stdout, stderr) =>
    child.killed ? answer(undefined) : answer(error ?? stderr, actions[Number.parseInt(stdout, 10)]),
  );
  return () => child.kill('SIGINT');
}

/** Without buttons there are no clicks either, but libnotify before 0.7.10 can show nothing else. */
export const nodeNotifier =
  ({ hasButtons }: { hasButtons: boolean }): Notifier =>
  async ({ title, body, onClick, onClose, isSilent, actions, withdrawal }) => {
    const { default: notifier } = await import('node-notifier');
    if (withdrawal?.aborted) return;
    const usesNotifySend = notifier instanceof notifier.NotifySend;
    const buttons = [{ label: 'Open', run: onClick }, ...actions];
    const toast: Toast = {
      title,
      // notify-send also expands backslash escapes in the body.
      message: usesNotifySend ? escapeBody(body).replaceAll('\\', '\\\\') : body,
      actions: hasButtons ? buttons.map(({ label }) => label) : undefined,
      ...(isSilent && { sound: false }),
    };

    /** Returns what takes it back. */
    function show(answer: Answer): () => void {
      if (usesNotifySend && hasButtons) return notifySend(toast, answer);
      const id = randomInt(1, 2 ** 31);
      const [name, removal] =
        notifier instanceof notifier.NotificationCenter
          ? [{ group: `${id}` }, { remove: `${id}` }]
          : [{ id }, { remove: id }];
      const options = { ...toast, ...name, timeout: ATTEMPT_SPACING / SECOND, 'app-name': 'Tidemark' };
      notifier.notify(options, (error, response, metadata) =>
        answer(error, String(metadata?.activationValue ?? response)),
      );
      return () => usesNotifySend || notifier.notify(removal as object);
    }

    await new Promise<void>((resolve, reject) => {
      const shown = setTimeout(resolve, FAILURE_WINDOW);
      const withdraw = show((error, chosen) => {
        clearTimeout(shown);
        // With buttons, notify-send reports a missing daemon on stderr and still exits 0.
        if (error instanceof Error || /error|failed/i.test(String(error ?? ''))) {
          return reject(new Failed(describeFailure(error)));
        }
        onClose?.();
        const button = buttons.find(({ label }) => label.toLowerCase() === chosen?.toLowerCase());
        if (button) button.run();
        else if (chosen === 'activate') onClick();
        resolve();
      });
      withdrawal?.addEventListener('abort', withdraw);
    });
  };

// The error's own text repeats the whole command line, and with it the session's title.
function describeFailure(error: unknown): Failure {
  const text = String(error instanceof Error ? error.message : error).trim();
  if (/not found: notify-send|must be installed|notify-send ENOENT/.test(text)) return { code: 'notify-send-missing' };
  const detail = text.split('\n').at(-1) ?? '';
  return detail.startsWith('Command failed') ? { code: 'notification-unanswered' } : { code: 'quoted', text: detail };
}
