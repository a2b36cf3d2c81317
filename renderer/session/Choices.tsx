import type { ReactNode } from 'react';
import type { SessionView } from '../../core/rules/api/snapshot';
import type { Method } from '../../core/rules/sessions/events';
import { firstOffer } from '../../core/rules/trim/offer';
import { explainSummary, explainTrim, UNTRIED } from '../../core/rules/wording/trim';
import { MethodButton } from '../sessions/CompactButton';
import { useStore } from '../store';
import styles from './choices.module.css';

export const hasChoices = ({ blocker, trimBlocker, contextTokens, compacting }: SessionView): boolean =>
  !blocker && !trimBlocker && contextTokens !== null && compacting?.phase !== 'countdown';

/** A trim beside a summary. They keep their places, so that neither slides under the pointer. */
export function Choices({ session }: { session: SessionView }): ReactNode {
  const cost = useStore(({ now }) => explainSummary(session, now));
  const first = useStore(({ now }) => firstOffer(session, now));
  const choice = (method: Method, fact: string, detail: string): ReactNode => (
    <li>
      <p className="grow">
        {fact} <span className="muted">{detail}</span>
      </p>
      <MethodButton session={session} method={method} look={first === method ? 'main' : 'plain'} />
    </li>
  );
  return (
    <ul className={styles.choices} aria-label="Ways to make room">
      {choice('trim', explainTrim(session), session.trim?.isEmpty ? '' : `Every message stays. ${UNTRIED}`)}
      {choice('summary', cost, '')}
    </ul>
  );
}
