import { type LoggedCompaction, SAME_COMPACTION } from '../sessions/events';
import type { Receipt } from './receipt';

/** Adds what only the session's log knows: who started each, and a size that a rewind had changed. */
export function withStarters(receipts: readonly Receipt[], log: readonly LoggedCompaction[]): Receipt[] {
  const done = log.filter(({ failure }) => !failure);
  const pairs = receipts.flatMap((receipt) => {
    const gapTo = ({ at }: LoggedCompaction): number => Math.abs(at - (receipt.at ?? 0));
    return done
      .filter((one) => gapTo(one) < SAME_COMPACTION)
      .map((logged) => ({ receipt, logged, gap: gapTo(logged) }));
  });
  const [found, taken] = [new Map<Receipt, LoggedCompaction>(), new Set<LoggedCompaction>()];
  for (const { receipt, logged } of pairs.sort((a, b) => a.gap - b.gap)) {
    if (found.has(receipt) || taken.has(logged)) continue;
    found.set(receipt, logged);
    taken.add(logged);
  }
  return receipts.map((receipt) => {
    const logged = found.get(receipt);
    return {
      ...receipt,
      method: receipt.method ?? logged?.method,
      before: receipt.before ?? logged?.before,
      by: logged?.by ?? (receipt.trigger === 'auto' ? 'agent' : undefined),
      loggedAt: logged?.at,
    };
  });
}
