import type { AgentProfile } from '../agents/profile';
import type { Failure } from '../failures/failure';
import type { Report } from '../sessions/report';
import { type GaugedSession, isOpen, type Session } from '../sessions/session';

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

export function whyNotNow(session: GaugedSession): Failure | undefined {
  if (session.blocker) return session.blocker;
  if (!isBetweenTurns(session)) return { code: 'not-compacted', cause: { code: 'mid-turn' } };
  return session.state === 'measured' ? undefined : { code: 'nothing-to-compact' };
}

export const canCompactNow = (session: GaugedSession): boolean => !whyNotNow(session);
