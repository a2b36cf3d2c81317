import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { explainFailure } from '../../core/rules/failures/explain';
import { formatAgo, formatDuration, formatExact, plural } from '../../core/rules/format';
import { call } from '../bridge';
import { useAnswer } from '../queries';
import { useSetting } from '../settings/fields';
import { useNow } from '../store';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';
import { showToast } from '../ui/toast';

const SHOWN = 5;

export function Queue(): ReactNode {
  const { data: queue } = useAnswer('capture.queue', undefined);
  const usesModel = useSetting('notes.use_model');
  const limit = useSetting('notes.daily_token_limit');
  const now = useNow();
  if (!queue) return null;
  const { jobs, spentToday } = queue;
  const canRetry = jobs.some(({ failure, isRecorded }) => failure && (usesModel || !isRecorded));
  const retry = (): Promise<void> => call('capture.retry').then(() => showToast({ message: 'Trying again.' }));

  return (
    <Section title="Capture">
      <ul className="card rows">
        <li className="session-line">
          <p>
            <strong>{jobs.length > 0 ? `${plural(jobs.length, 'capture')} waiting` : 'Nothing is waiting'}</strong>
            <span className="muted">
              {' '}
              · {formatExact(spentToday)} of {formatExact(limit)} tokens used today
            </span>
          </p>
          {!usesModel && <a href="#/settings">Turn on drafted notes</a>}
          {canRetry && (
            <Button icon={RotateCw} onPress={retry}>
              Retry now
            </Button>
          )}
        </li>
        {jobs
          .slice(-SHOWN)
          .reverse()
          .map(({ key, title, sessionId, at, isRecorded, failure, nextAt }) => (
            <li key={key}>
              <p className="spread">
                <span className="clip">{title ?? `Session ${sessionId.slice(0, 8)}`}</span>
                <span className="badge">{formatAgo(at, now)}</span>
              </p>
              <p className="small">
                {isRecorded && 'The record is saved. '}
                {failure ? explainFailure(failure) : 'Working on it…'}
                {nextAt !== undefined && nextAt > now && ` Next try in ${formatDuration(nextAt - now)}.`}
              </p>
            </li>
          ))}
      </ul>
    </Section>
  );
}
