import type { GaugedSession } from '../../../core/api/snapshot';
import { estimateAutoCompact, thresholdFor } from '../../../core/nudge/threshold';
import type { Session } from '../../../core/sessions/session';
import type { Settings } from '../../../core/settings/schema';

export function gauge(session: Session, settings: Settings): GaugedSession {
  const autoCompact = estimateAutoCompact(session.window);
  return { ...session, autoCompact, threshold: thresholdFor(settings, autoCompact) };
}
