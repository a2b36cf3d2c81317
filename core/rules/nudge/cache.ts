import type { GaugedSession } from '../sessions/session';
import type { Settings } from '../settings/schema';
import { MINUTE } from '../time';
import type { NudgeStatus, Reason } from './decide';

/** The session is heavy, and only time holds its ordinary reminder. */
const WAITING: readonly Reason[] = ['not-idle', 'cooldown', 'retry-wait'];

/** When to say that compacting is about to stop being cheap. At most once for each cooldown. */
export function cacheReminderAt(
  session: GaugedSession & { nudge: NudgeStatus },
  remindedAt: number,
  settings: Settings,
  now: number,
): number | undefined {
  const { cacheExpiresAt = 0, cacheTtlMs = 0 } = session.report ?? {};
  if (!settings['nudge.before_cache_expiry'] || session.activity !== 'idle' || !WAITING.includes(session.nudge.reason))
    return undefined;
  if (now >= cacheExpiresAt || Math.abs(now - remindedAt) < settings['nudge.cooldown_ms']) return undefined;
  return cacheExpiresAt - Math.min(5 * MINUTE, cacheTtlMs / 5);
}
