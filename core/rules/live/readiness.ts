import type { AgentProfile } from '../agents/profile';
import type { Failure } from '../failures/failure';
import type { Report } from '../sessions/report';
import { type GaugedSession, isOpen, type Session } from '../sessions/session';
import { sizeChange } from './protocol';

/** Why Tidemark cannot compact a session itself, however long it waits. A report shows that something in it listens. */
export function blockerOf(
  session: Session,
  agent: AgentProfile | undefined,
  report: Report | undefined,
): Failure | undefined {
  if (!isOpen(session)) return { code: 'session-closed' };
  if (!agent) return { code: 'out-of-reach' };
  if (!agent.compactsOnRequest) return { code: 'never-on-request', agent: agent.label };
  if (report) return report.failure;
  return { code: 'out-of-reach', agent: agent.label, ...agent.compactsOnRequest, reloadCommand: agent.commands.reload };
}

export const isBetweenTurns = ({ activity }: GaugedSession): boolean =>
  activity === 'idle' || activity === 'background';

/** `shown` is the size that the user saw. The agent checks it again, but one of format 1 does not. */
export function whyNotNow(session: GaugedSession, shown?: number): Failure | undefined {
  if (session.blocker) return session.blocker;
  if (!isBetweenTurns(session)) return { code: 'not-compacted', cause: { code: 'mid-turn' } };
  if (session.state !== 'measured') return { code: 'nothing-to-compact' };
  const cause = sizeChange(shown, session.contextTokens);
  return cause && { code: 'not-compacted', cause };
}

export const canCompactNow = (session: GaugedSession): boolean => !whyNotNow(session);
