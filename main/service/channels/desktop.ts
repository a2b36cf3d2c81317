import { sessionRoute } from '../../../core/rules/api/routes';
import { Failed } from '../../../core/rules/failures/failed';
import type { Message } from '../../../core/rules/wording/reminders';
import type { Context } from '../runtime/context';
import type { Notice } from '../runtime/host';
import type { Channel } from './channels';

function noticeFor({ host, send }: Context, { title, body, sessionId = '', offer }: Message): Notice {
  const open = (): void => host.show?.(sessionRoute(sessionId));
  // If a button fails, the session's page says why.
  const press = (method: 'compact.now' | 'compact.cancel'): Promise<unknown> =>
    send({ method, input: { sessionId } }).then(({ isOk }) => isOk || open());
  const actions = {
    compact: [{ label: 'Compact now', run: () => press('compact.now') }],
    cancel: [{ label: 'Cancel', run: () => press('compact.cancel') }],
  };
  const onClick = (): void => {
    if (sessionId) void press('compact.cancel');
    open();
  };
  return { title, body, onClick, actions: offer ? actions[offer] : [] };
}

export const desktopChannel = (context: Context): Channel => ({
  id: 'desktop',
  isOn: () => context.host.notifiers.length > 0,
  async send(message) {
    const failures: unknown[] = [];
    for (const notify of context.host.notifiers) {
      try {
        return await notify(noticeFor(context, message));
      } catch (error) {
        failures.push(error);
      }
    }
    throw failures[0] ?? new Failed({ code: 'no-notifications' });
  },
});
