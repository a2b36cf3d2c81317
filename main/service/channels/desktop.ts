import type { Intent } from '../../../core/rules/api/contract';
import { sessionRoute } from '../../../core/rules/api/routes';
import { Failed } from '../../../core/rules/failures/failed';
import { lapsedMessage, type Message } from '../../../core/rules/wording/reminders';
import type { Context } from '../runtime/context';
import type { Notice } from '../runtime/host';
import type { Channel } from './channels';

function noticeFor(context: Context, message: Message, withdrawal?: AbortSignal): Notice {
  const { title, body, sessionId = '', tokens, offer } = message;
  const open = (): void => context.host.show?.(sessionRoute(sessionId));
  const cancel: Intent = { method: 'compact.cancel', input: { sessionId } };
  // Some desktops keep a withdrawn notification in their history. If a button fails, the session's page says why.
  const press = (intent: Intent): Promise<unknown> =>
    withdrawal?.aborted
      ? notify(context, lapsedMessage(withdrawal.reason, sessionId)).catch(open)
      : context.send(intent).then(({ isOk }) => isOk || open());
  const compact = { label: 'Compact now', run: () => press({ method: 'compact.now', input: { sessionId, tokens } }) };
  const actions = {
    compact: [compact],
    trim: [{ label: 'Trim', run: () => press({ method: 'compact.trim', input: { sessionId, tokens } }) }, compact],
    cancel: [{ label: 'Cancel', run: () => press(cancel) }],
  };
  const onClick = (): void => {
    if (sessionId) void context.send(cancel);
    open();
  };
  return { title, body, onClick, actions: offer ? actions[offer] : [], withdrawal };
}

async function notify(context: Context, message: Message, withdrawal?: AbortSignal): Promise<void> {
  const failures: unknown[] = [];
  for (const notifier of context.host.notifiers) {
    try {
      return await notifier(noticeFor(context, message, withdrawal));
    } catch (error) {
      failures.push(error);
    }
  }
  throw failures[0] ?? new Failed({ code: 'no-notifications' });
}

export const desktopChannel = (context: Context): Channel => ({
  id: 'desktop',
  isOn: () => context.host.notifiers.length > 0,
  send: (message, withdrawal) => notify(context, message, withdrawal),
});
