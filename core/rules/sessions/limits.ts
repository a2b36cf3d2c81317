import type { RateLimit } from './report';
import type { GaugedSession } from './session';

/** A window that has reset since the report is at some other figure. */
export const limitsOf = ({ report }: GaugedSession, now: number): RateLimit[] =>
  report?.rateLimits?.filter(({ resetsAt }) => now < (resetsAt ?? Infinity)) ?? [];

/** For each account, the session whose figures are the latest: the one that had a reply last. */
export function latestByAccount<Listed extends GaugedSession>(sessions: readonly Listed[]): Listed[] {
  const oldestFirst = sessions
    .filter(({ accountKey }) => accountKey)
    .toSorted((a, b) => (a.repliedAt ?? 0) - (b.repliedAt ?? 0));
  return [...new Map(oldestFirst.map((session) => [session.accountKey, session])).values()];
}
