import type { ReactNode } from 'react';
import type { SentReminder, SessionView } from '../../core/rules/api/snapshot';
import { localDate, localTime, MINUTE } from '../../core/rules/time';
import { explainCompaction } from '../../core/rules/wording/history';
import { reminderMessage } from '../../core/rules/wording/reminders';
import { useAnswer } from '../queries';
import { Section } from '../ui/layout';

/** Reminders and compactions, newest first. */
export function SessionLog({ session, reminders }: { session: SessionView; reminders: SentReminder[] }): ReactNode {
  const { data: compactions = [] } = useAnswer(
    'sessions.compactions',
    { sessionId: session.id },
    {
      version: [session.hookAt, session.contextTokens, session.compacting?.phase],
      refetchInterval: MINUTE,
    },
  );
  const lines = [
    ...reminders.map((reminder) => ({
      at: reminder.at,
      text: reminderMessage(reminder).title,
      isLost: !reminder.isDelivered,
    })),
    ...compactions.map((compaction) => ({ at: compaction.at, text: explainCompaction(compaction), isLost: false })),
  ].sort((a, b) => b.at - a.at);
  if (lines.length === 0) return null;
  return (
    <Section title="What happened">
      <ul className="card rows">
        {lines.map(({ at, text, isLost }) => (
          <li key={`${at} ${text}`} className="spread">
            {text}
            <span className="small">
              {isLost && 'Not delivered · '}
              {localDate(at)} {localTime(at)}
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
