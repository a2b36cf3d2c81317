import { sessionRoute } from '../../../core/rules/api/routes';
import type { Message } from '../../../core/rules/wording/reminders';
import type { Compactions } from '../compaction';
import type { Context } from '../runtime/context';
import type { Channel } from './channels';
import type { Notice } from './notifier';

function noticeFor(
  { host }: Context,
  { handlers }: Compactions,
  { title, body, sessionId = '', offer }: Message,
): Notice {
  const open = (): void => host.show?.(sessionRoute(sessionId));
  const cancel = (): unknown => handlers['compact.cancel']({ sessionId });
  // If it fails, the session's page says why.
  const compact = (): unknown =>
    Promise.resolve()
      .then(() => handlers['compact.now']({ sessionId }))
      .catch(open);
  const actions = { compact: [{ label: 'Compact now', run: compact }], cancel: [{ label: 'Cancel', run: cancel }] };
  const onClick = (): void => {
    cancel();
    open();
  };
  return { title, body, onClick, actions: offer ? actions[offer] : [] };
}

export const desktopChannel = (context: Context, compactions: Compactions): Channel => ({
  id: 'desktop',
  label: 'The notification',
  isOn: () => context.host.notifiers.length > 0,
  async send(message) {
    const failures: unknown[] = [];
    for (const notify of context.host.notifiers) {
      try {
        return await notify(noticeFor(context, compactions, message));
      } catch (error) {
        failures.push(error);
      }
    }
    throw failures[0] ?? new Error('this machine has no desktop');
  },
});
