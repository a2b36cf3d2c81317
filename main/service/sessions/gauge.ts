import { AGENTS, DEFAULT_AGENT } from '../../../core/agents';
import type { Surroundings } from '../../../core/agents/common/agent';
import type { GaugedSession } from '../../../core/rules/api/snapshot';
import { isOpen, type Session } from '../../../core/rules/sessions/session';
import { autoCompactOf, thresholdFor } from '../../../core/rules/sessions/threshold';
import { readReport } from '../../../core/store/sessions/live';
import type { Problems } from '../runtime/problems';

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
