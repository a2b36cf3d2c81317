import type { ReactNode } from 'react';
import type { Output } from '../../core/rules/api/contract';
import { localDate, localTime } from '../../core/rules/time';
import { explainCompaction, explainReminder } from '../../core/rules/wording/history';
import { Section } from '../ui/layout';

/** Reminders and compactions, newest first. */
export function SessionLog({ log }: { log: Output<'sessions.log'> }): ReactNode {
  const lines = [
    ...log.reminders.map(({ at, about, isDelivered }) => ({ at, text: explainReminder(about), isLost: !isDelivered })),
    ...log.compactions.map((compaction) => ({ at: compaction.at, text: explainCompaction(compaction), isLost: false })),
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
