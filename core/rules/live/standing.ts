import type { Lapse } from '../failures/sessions';
import type { Reminder } from '../sessions/events';
import { type GaugedSession, isOpen } from '../sessions/session';

/** Why a reminder has stopped being true, if it has. The banner, the notification and its buttons all go by this. */
export function whyLapsed(
  { at, about, offer }: Pick<Reminder, 'at' | 'about' | 'offer'>,
  session: (GaugedSession & { compacting?: { phase: string } }) | undefined,
  now: number,
): Lapse | undefined {
  if (!session || !isOpen(session)) return 'closed';
  const { compacting, contextTokens, report } = session;
  if (compacting?.phase === 'running' || session.activity === 'compacting' || session.state === 'compacted')
    return 'compacted';
  if (session.activeAt > at || (about.kind !== 'quoted' && about.tokens !== contextTokens)) return 'used';
  if (offer === 'cancel' && compacting?.phase !== 'countdown') return 'cancelled';
  if (about.kind === 'cache' && now >= (report?.cacheExpiresAt ?? 0)) return 'cold';
  return (contextTokens ?? 0) < session.threshold.tokens ? 'light' : undefined;
}
