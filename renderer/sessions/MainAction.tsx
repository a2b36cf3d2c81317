import type { ReactNode } from 'react';
import type { SessionView } from '../../core/rules/api/snapshot';
import { isBetweenTurns } from '../../core/rules/live/readiness';
import { CompactButton } from './CompactButton';
import { GoButton } from './GoButton';

/** Between turns it is to make room, and the way to the pane shrinks to an icon. At any other time it is to go there. */
export function MainAction({ session }: { session: SessionView }): ReactNode {
  const { contextTokens, compacting, activity } = session;
  const makesRoom = Boolean(contextTokens) && (isBetweenTurns(session) || compacting?.phase === 'running');
  return (
    <>
      <GoButton session={session} look={makesRoom ? 'icon' : activity === 'waiting' ? 'primary' : 'quiet'} />
      {makesRoom && <CompactButton session={session} />}
    </>
  );
}
