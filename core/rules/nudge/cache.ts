import { cacheOf } from '../sessions/cache';
import type { GaugedSession } from '../sessions/session';
import type { Settings } from '../settings/schema';
import { MINUTE } from '../time';
import type { NudgeStatus, Reason } from './decide';

/** The session is heavy, and at most time holds its ordinary reminder. */
const HEAVY: readonly Reason[] = ['not-idle', 'cooldown', 'retry-wait', 'due'];

export interface CacheWarning {
  dueAt: number;
  /** From then on it goes along with any other message, rather than follow that by a moment. */
  joinsAt: number;
  expiresAt: number;
}

/** When to say that compacting is about to stop being cheap. At most once for each cooldown. */
export function cacheWarningOf(
  session: GaugedSession & { nudge: NudgeStatus; compacting?: { phase: string } },
  remindedAt: number,
  settings: Settings,
  now: number,
): CacheWarning | undefined {
  if (!settings['nudge.before_cache_expiry'] || session.activity !== 'idle' || !HEAVY.includes(session.nudge.reason))
    return undefined;
  if (session.compacting && session.compacting.phase !== 'failed') return undefined;
  const cache = cacheOf(session, now);
  if (cache?.state !== 'warm' || Math.abs(now - remindedAt) < settings['nudge.cooldown_ms']) return undefined;
  const { expiresAt } = cache;
  const lead = Math.min(5 * MINUTE, (session.report?.cacheTtlMs ?? 0) / 5);
  return { dueAt: expiresAt - lead, joinsAt: expiresAt - 2 * lead, expiresAt };
}
