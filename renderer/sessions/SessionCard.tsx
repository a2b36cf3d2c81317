import { AlarmClock, Bell, BellOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { sessionRoute } from '../../core/rules/api/routes';
import type { SessionView } from '../../core/rules/api/snapshot';
import { explainFailure } from '../../core/rules/failures/explain';
import { formatExact } from '../../core/rules/format';
import { isOpen, sessionLabel } from '../../core/rules/sessions/session';
import { HOUR } from '../../core/rules/time';
import { canTrimNow, isTrimEnough } from '../../core/rules/trim/offer';
import {
  explainAutoCompact,
  explainSession,
  explainThreshold,
  isHeavy,
  sizeLabel,
  thresholdWarning,
} from '../../core/rules/wording/session';
import { call } from '../bridge';
import { useStore } from '../store';
import { Button } from '../ui/Button';
import { CompactButton } from './CompactButton';
import { Gauge } from './Gauge';
import { Sparkline } from './Sparkline';

function Status({ session }: { session: SessionView }): ReactNode {
  // Selecting the sentence, not the time, redraws a row only when its words change.
  const sentence = useStore((state) => explainSession(session, state.now));
  return <p className={`session-status ${session.activity}`}>{sentence}</p>;
}

function Holds({ session }: { session: SessionView }): ReactNode {
  const { id: sessionId, isMuted, isSnoozed } = session;
  return (
    <>
      {!isMuted && (isSnoozed || isHeavy(session)) && (
        <Button
          icon={AlarmClock}
          look="quiet"
          onPress={() => call('nudge.snooze', { sessionId, ms: isSnoozed ? 0 : HOUR })}
        >
          {isSnoozed ? 'End snooze' : 'Snooze 1 h'}
        </Button>
      )}
      <Button
        icon={isMuted ? BellOff : Bell}
        look="icon"
        onPress={() => call('nudge.mute', { sessionId, isMuted: !isMuted })}
      >
        {isMuted ? 'Unmute' : 'Mute'}
      </Button>
    </>
  );
}

/** What the Trim beside it saves. */
function SummaryCost({ session }: { session: SessionView }): ReactNode {
  const isOffered = isHeavy(session) && !session.compacting && canTrimNow(session) && isTrimEnough(session);
  if (!isOffered) return null;
  return (
    <p className="small session-cost">
      A trim needs no model. <a href={`#/${sessionRoute(session.id)}`}>A summary</a> sends all {sizeLabel(session)} to
      it once.
    </p>
  );
}

interface Props {
  session: SessionView;
  isLink?: boolean;
  /** Its page may offer both ways to compact instead. */
  hasAction?: boolean;
}

export function SessionCard({ session, isLink, hasAction = true }: Props): ReactNode {
  const label = sessionLabel(session);
  const autoCompact = explainAutoCompact(session);
  const warning =
    session.compacting?.phase === 'failed' ? explainFailure(session.compacting.failure) : thresholdWarning(session);
  return (
    <article className="session" aria-label={label} data-open={isOpen(session)} data-heavy={isHeavy(session)}>
      <div className="session-head">
        {isLink ? (
          <h3 className="clip" title={label}>
            <a href={`#/${sessionRoute(session.id)}`}>{label}</a>
          </h3>
        ) : (
          <h1 className="clip" title={label}>
            {label}
          </h1>
        )}
        {isLink && <Sparkline sessionId={session.id} tokens={session.contextTokens} />}
        <p className="session-size">
          <strong>{sizeLabel(session, formatExact)}</strong>
          {session.contextTokens && <span className="small"> tokens</span>}
        </p>
      </div>
      <div className="session-line small">
        <p className="clip" title={session.project?.root}>
          {[session.project?.name, session.branch, session.agentLabel].filter(Boolean).join(' · ')}
        </p>
        <p className="legend">
          <span className="threshold">{explainThreshold(session)}</span>
          {autoCompact && <span className="auto-compact">{autoCompact}</span>}
        </p>
      </div>
      <Gauge session={session} />
      <div className="session-line">
        <Status session={session} />
        {isOpen(session) && (
          <div className="actions">
            <Holds session={session} />
            {hasAction && <CompactButton session={session} />}
          </div>
        )}
      </div>
      {hasAction && <SummaryCost session={session} />}
      {warning && (
        <p className="check small warning-text">
          <TriangleAlert size={13} aria-hidden /> {warning}
        </p>
      )}
    </article>
  );
}
