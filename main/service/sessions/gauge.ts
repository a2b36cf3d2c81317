import { AGENTS, DEFAULT_AGENT } from '../../../core/agents';
import type { Surroundings } from '../../../core/agents/agent';
import type { GaugedSession } from '../../../core/api/snapshot';
import { readReport } from '../../../core/live/files';
import { autoCompactOf, thresholdFor } from '../../../core/nudge/threshold';
import { isOpen, type Session } from '../../../core/sessions/session';
import type { Problems } from '../problems';

/** Adds a session's limits, from its agent's own report where there is one. */
export function gauge(
  session: Session,
  { home, settings, problems }: Pick<Surroundings, 'home' | 'settings'> & { problems: Problems },
): GaugedSession {
  const agent = AGENTS.find(({ id }) => id === session.agent);
  const report =
    agent && (session.hookAt || isOpen(session))
      ? problems.guard(`report ${session.id}`, () => readReport(home, session.id))
      : undefined;
  const autoCompact = agent && autoCompactOf(report, session.window, agent.autoCompactPoint);
  const agentLabel = agent === DEFAULT_AGENT ? undefined : agent?.label;
  return { ...session, agentLabel, report, autoCompact, threshold: thresholdFor(settings, autoCompact) };
}
