import { Failed } from '../../../core/rules/failures/failed';
import type { Failure } from '../../../core/rules/failures/failure';
import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import { SECOND } from '../../../core/rules/time';
import type { Notifier } from '../runtime/host';
import { escapeBody } from './notifier';

// With buttons, the helper program answers only once the user does. If it has not failed by now, it is showing.
const FAILURE_WINDOW = 1.5 * SECOND;

export const APP_ID = 'app.tidemark.desktop';

/** Without buttons there are no clicks either, but libnotify before 0.7.10 can show nothing else. */
export const nodeNotifier =
  ({ hasButtons }: { hasButtons: boolean }): Notifier =>
  async ({ title, body, onClick, actions }) => {
    const { default: notifier } = await import('node-notifier');
    const usesNotifySend = notifier instanceof notifier.NotifySend;
    const buttons = [{ label: 'Open', run: onClick }, ...actions];
    const options = {
      title,
      // notify-send also expands backslash escapes in the body.
      message: usesNotifySend ? escapeBody(body).replaceAll('\\', '\\\\') : body,
      actions: hasButtons ? buttons.map(({ label }) => label) : undefined,
      timeout: ATTEMPT_SPACING / SECOND,
      'app-name': 'Tidemark',
    };
    await new Promise<void>((resolve, reject) => {
      const shown = setTimeout(resolve, FAILURE_WINDOW);
      notifier.notify(options, (error, response, metadata) => {
        clearTimeout(shown);
        // With buttons, notify-send reports a missing daemon on stderr and still exits 0.
        if (error instanceof Error || /error|failed/i.test(String(error ?? ''))) {
          return reject(new Failed(describeFailure(error)));
        }
        const chosen = String(metadata?.activationValue ?? response).toLowerCase();
        const button = buttons.find(({ label }) => label.toLowerCase() === chosen);
        if (button) button.run();
        else if (response === 'activate') onClick();
        resolve();
      });
    });
  };

// The error's own text repeats the whole command line, and with it the session's title.
function describeFailure(error: unknown): Failure {
  const text = String(error instanceof Error ? error.message : error).trim();
  if (/not found: notify-send|must be installed/.test(text)) return { code: 'notify-send-missing' };
  const detail = text.split('\n').at(-1) ?? '';
  return detail.startsWith('Command failed') ? { code: 'notification-unanswered' } : { code: 'quoted', text: detail };
}
