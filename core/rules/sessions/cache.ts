// Whether the model's provider still holds a session's conversation, which makes the next request cheap.
import { type GaugedSession, isMidTurn } from './session';

/** `tokens` is what the next prompt sends again in full. */
export type Cache = { state: 'warm'; expiresAt: number } | { state: 'cold'; tokens: number };

/** Undefined where it is not known. Each request of a turn moves it, and a compaction leaves nothing to send again. */
export function cacheOf(session: GaugedSession, now: number): Cache | undefined {
  const { contextTokens: tokens, report: { cacheExpiresAt: expiresAt, isCacheLost } = {}, repliedAt } = session;
  if (!tokens || isMidTurn(session)) return undefined;
  if (isCacheLost) return { state: 'cold', tokens };
  // A report from before the last reply says nothing of it.
  if (expiresAt && expiresAt > (repliedAt ?? 0))
    return now < expiresAt ? { state: 'warm', expiresAt } : { state: 'cold', tokens };
  return repliedAt && now - repliedAt > (session.longestCacheMs ?? Infinity) ? { state: 'cold', tokens } : undefined;
}
