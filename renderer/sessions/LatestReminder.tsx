import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { sessionRoute } from '../../core/rules/api/routes';
import { whyLapsed } from '../../core/rules/live/standing';
import { localTime } from '../../core/rules/time';
import { reminderMessage } from '../../core/rules/wording/reminders';
import { call } from '../bridge';
import { useSnapshot, useStore } from '../store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

/** A copy of the last reminder, for as long as it is true. */
export function LatestReminder(): ReactNode {
  const reminder = useSnapshot((snapshot) => snapshot.reminders.at(-1));
  const session = useSnapshot((snapshot) => snapshot.sessions.find(({ id }) => id === reminder?.sessionId));
  const hasLapsed = useStore(({ now }) => reminder && whyLapsed(reminder, session, now));
  if (!reminder || reminder.isDismissed || !session || hasLapsed) return null;
  const { title, body } = reminderMessage(reminder);
  return (
    <Notice
      tone="reminder"
      actions={
        <Button look="icon" icon={X} onPress={() => call('nudge.dismiss')}>
          Dismiss reminder
        </Button>
      }
    >
      <a href={`#/${sessionRoute(session.id)}`}>
        <strong>{title}</strong>
      </a>{' '}
      at {localTime(reminder.at)}
      {!reminder.isDelivered && ' · Not delivered, so it shows only here'}
      <br />
      {body}
    </Notice>
  );
}
