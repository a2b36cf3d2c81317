import { AGENTS, DEFAULT_AGENT } from '../../../core/agents';
import type { GaugedSession } from '../../../core/api/snapshot';
import { estimateAutoCompact, thresholdFor } from '../../../core/nudge/threshold';
import type { Session } from '../../../core/sessions/session';
import type { Settings } from '../../../core/settings/schema';

export function gauge(session: Session, settings: Settings): GaugedSession {
  const agent = AGENTS.find(({ id }) => id === session.agent);
  const autoCompact = agent && estimateAutoCompact(session.window, agent.autoCompactPoint);
  return {
    ...session,
    agentLabel: agent === DEFAULT_AGENT ? undefined : agent?.label,
    autoCompact,
    threshold: thresholdFor(settings, autoCompact),
  };
}
