import { ChevronLeft, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { localDate, localTime } from '../../core/time';
import { SessionCard } from '../sessions/SessionCard';
import { useSnapshot } from '../store';
import { Empty, Section } from '../ui/layout';
import './session.css';

export function SessionPage({ id }: { id: string }): ReactNode {
  const { sessions, reminders, isScanning } = useSnapshot((snapshot) => snapshot);
  const session = sessions.find((candidate) => candidate.id === id);
  const sent = reminders.filter(({ sessionId }) => sessionId === id).reverse();
  return (
    <>
      <a className="back" href="#/sessions">
        <ChevronLeft size={14} aria-hidden /> All sessions
      </a>
      {session ? (
        <div className="card padded">
          <SessionCard session={session} />
        </div>
      ) : (
        <Empty icon={SearchX} title={isScanning ? 'Looking for the session…' : 'This session is no longer listed'}>
          {!isScanning && `Tidemark lists sessions from the last 7 days. Its id is ${id}.`}
        </Empty>
      )}
      {sent.length > 0 && (
        <Section title="Reminders">
          <ul className="card rows">
            {sent.map(({ at, title, body, isDelivered }) => (
              <li key={at}>
                <p className="spread">
                  <strong>{title}</strong>
                  <span className="small">
                    {!isDelivered && 'Not delivered · '}
                    {localDate(at)} {localTime(at)}
                  </span>
                </p>
                <p className="muted">{body}</p>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
