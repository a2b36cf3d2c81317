import type { Reply } from '../../../core/rules/api/contract';
import type { Jump } from '../../../core/rules/api/sessions';
import { Failed, hasFailed } from '../../../core/rules/failures/failed';
import { lapsedMessage, type Message, type Offer } from '../../../core/rules/messages/message';
import type { Context } from '../runtime/context';
import type { Notice } from '../runtime/host';
import type { Channel, Standing } from './channel';

/** The window says why a button failed, and how to see a pane that no terminal shows. */
const needsWindow = (reply: Reply): boolean => !reply.isOk || Boolean((reply.value as Jump | undefined)?.attachCommand);

function noticeFor(context: Context, message: Message, withdrawal?: AbortSignal): Notice {
  const { title, body, offers, route } = message;
  const open = (): void => context.host.show?.(route);
  // Some desktops keep a withdrawn notification in their history.
  const press = ({ intent }: Offer): Promise<unknown> =>
    withdrawal?.aborted
      ? notify(context, noticeFor(context, lapsedMessage(message, withdrawal.reason))).catch(open)
      : context.send(intent).then((reply) => needsWindow(reply) && open());
  const onClick = (): void => {
    const cancel = offers.find(({ id }) => id === 'cancel');
    if (cancel) void context.send(cancel.intent);
    open();
  };
  const actions = offers.map((offer) => ({ label: offer.label, run: () => press(offer) }));
  return { title, body, onClick, actions };
}

async function notify(context: Context, notice: Notice): Promise<void> {
  const failures: unknown[] = [];
  for (const notifier of context.host.notifiers) {
    try {
      return await notifier(notice);
    } catch (error) {
      // Another way would only go round the user's own choice.
      if (hasFailed(error, 'notifications-off') || hasFailed(error, 'notifications-unasked')) throw error;
      failures.push(error);
    }
  }
  throw failures[0] ?? new Failed({ code: 'no-notifications' });
}

/** A correction takes the place of a notification that is still up. One that has gone is not brought back. */
function send(context: Context, first: Message, standing?: Standing): Promise<void> {
  let current = { removal: new AbortController(), isUp: true };
  const show = (message: Message, isSilent: boolean): Promise<void> => {
    const own = current;
    const onClose = (): void => {
      own.isUp = false;
    };
    const notice = noticeFor(context, message, standing?.withdrawal);
    return notify(context, { ...notice, isSilent, onClose, withdrawal: own.removal.signal });
  };
  standing?.withdrawal.addEventListener('abort', () => current.removal.abort());
  const sent = show(first, false);
  // One at a time, because a notification cannot be closed until it has appeared. Of a burst, only the last is shown.
  let [latest, queue] = [first, sent];
  const correct = async (message: Message): Promise<void> => {
    const { isUp, removal } = current;
    if (message !== latest || removal.signal.aborted) return;
    removal.abort();
    if (!isUp) return;
    current = { removal: new AbortController(), isUp };
    await show(message, true).catch(context.log.caught);
  };
  standing?.onCorrection((message) => {
    latest = message;
    // The first one's failure is the caller's to report.
    queue = queue.then(
      () => correct(message),
      () => current.removal.abort(),
    );
  });
  return sent;
}

export const desktopChannel = (context: Context): Channel => ({
  id: 'desktop',
  isOn: () => context.host.notifiers.length > 0,
  send: (message, { standing }) => send(context, message, standing),
});
