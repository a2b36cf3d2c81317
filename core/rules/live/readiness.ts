import type { GaugedSession } from '../api/snapshot';
import { isOpen } from '../sessions/session';

/** Why Tidemark cannot compact this session itself, however long it waits. */
export function compactBlocker(session: GaugedSession): string | undefined {
  if (!isOpen(session)) return 'The session is not open.';
  if (session.report) return session.report.refusal;
  return 'Tidemark cannot reach into this session. That takes Claude Code 2.1.287 or later, and /reload-plugins or a restart after connecting.';
}

export const isBetweenTurns = ({ activity }: GaugedSession): boolean =>
  activity === 'idle' || activity === 'background';

export const canCompactNow = (session: GaugedSession): boolean =>
  !compactBlocker(session) && isBetweenTurns(session) && session.state === 'measured';
