import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { sessionRoute } from '../../core/rules/api/routes';
import { localTime } from '../../core/rules/time';
import { reminderMessage } from '../../core/rules/wording/reminders';
import { isHeavy } from '../../core/rules/wording/session';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

/** A copy of the last reminder, for as long as its session is heavy and untouched. */
export function LatestReminder(): ReactNode {
  const reminder = useSnapshot((snapshot) => snapshot.reminders.at(-1));
  const session = useSnapshot((snapshot) => snapshot.sessions.find(({ id }) => id === reminder?.sessionId));
  if (!reminder || reminder.isDismissed || !session || !isHeavy(session) || session.activeAt > reminder.at) return null;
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
      <br />
      {body}
    </Notice>
  );
}
