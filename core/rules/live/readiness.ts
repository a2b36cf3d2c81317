import type { AgentProfile } from '../agents/profile';
import type { Failure } from '../failures/failure';
import type { Method } from '../sessions/events';
import type { Report } from '../sessions/report';
import { type GaugedSession, isOpen, type Session } from '../sessions/session';
import { MAX_FOCUS_LENGTH, sizeChange } from './protocol';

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

export const neverTrims = ({ label, commands }: AgentProfile): Failure => ({
  code: 'never-trims',
  agent: label,
  command: commands.trim,
});

/** A listener that does not say that it trims would answer a trim's request with a summary. */
export function trimBlockerOf(
  agent: AgentProfile,
  report: Report | undefined,
  blocker: Failure | undefined,
): Failure | undefined {
  if (!agent.trims) return neverTrims(agent);
  return blocker || report?.trims ? undefined : { code: 'trim-not-offered', reloadCommand: agent.commands.reload };
}

export const isBetweenTurns = ({ activity }: GaugedSession): boolean =>
  activity === 'idle' || activity === 'background';

/** `shown` is the size that the user saw. The agent checks it again, but one of format 1 does not. */
export function whyNotNow(session: GaugedSession, shown?: number, method: Method = 'summary'): Failure | undefined {
  const isTrim = method === 'trim' || undefined;
  const refusal = (cause: Failure | undefined): Failure | undefined =>
    cause && { code: 'not-compacted', cause, isTrim };
  if (isTrim && session.trimBlocker) return session.trimBlocker;
  if (session.blocker) return session.blocker;
  if (!isBetweenTurns(session)) return refusal({ code: 'mid-turn' });
  if (isTrim && (session.state !== 'measured' || session.trim?.isEmpty)) return refusal({ code: 'nothing-to-trim' });
  if (session.state !== 'measured') return { code: 'nothing-to-compact' };
  return refusal(sizeChange(shown, session.contextTokens));
}

export function whyNotFocused({ report, commands }: GaugedSession, focus: string | undefined): Failure | undefined {
  if (!focus) return undefined;
  if (focus.length > MAX_FOCUS_LENGTH) return { code: 'focus-too-long', limit: MAX_FOCUS_LENGTH };
  return report?.takesFocus ? undefined : { code: 'focus-not-offered', command: commands?.compact };
}

export const canCompactNow = (session: GaugedSession): boolean => !whyNotNow(session);
