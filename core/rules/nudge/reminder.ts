// What each kind of reminder is about. wording/reminders.ts has the words.

import { canCompactNow } from '../live/readiness';
import type { Method, Reminder, ReminderSubject } from '../sessions/events';
import type { GaugedSession } from '../sessions/session';
import { canTrimNow, isTrimEnough } from '../trim/offer';
import { ATTEMPT_SPACING, gapAfter, RUNGS } from './episode';

/** A reminder that is yet to be sent. */
export type Due = Omit<Reminder, 'at' | 'isDelivered'>;

/** Reminders may leave the machine, so a session without a title is not named by its first prompt. */
const subjectOf = ({ contextTokens, title, project, commands }: GaugedSession): ReminderSubject => ({
  tokens: contextTokens ?? 0,
  title,
  project: project?.name,
  commands,
});

const offerFor = (session: GaugedSession): Due['offer'] => (canCompactNow(session) ? 'compact' : undefined);

const trimsTo = (session: GaugedSession): number | undefined =>
  canTrimNow(session) && isTrimEnough(session) ? session.trim?.estimate : undefined;

export function rungReminder(session: GaugedSession, rung: number, cooldownMs: number, now: number): Due {
  const nextInMs = rung < RUNGS ? Math.max(gapAfter(rung, cooldownMs), ATTEMPT_SPACING) : undefined;
  return {
    key: `${session.id} ${rung} ${session.activeAt}`,
    offer: trimsTo(session) ? 'trim' : offerFor(session),
    about: {
      kind: 'rung',
      ...subjectOf(session),
      trimsTo: trimsTo(session),
      rung,
      idleMs: now - session.activeAt,
      nextInMs,
    },
  };
}

/** A trim stands in for the summary only where it is `wanted`, and enough. */
export const countdownReminder = (session: GaugedSession, countdownMs: number, wanted: Method): Due => ({
  offer: 'cancel',
  about: {
    kind: 'countdown',
    ...subjectOf(session),
    countdownMs,
    trimsTo: wanted === 'trim' ? trimsTo(session) : undefined,
  },
});

export const cacheReminder = (session: GaugedSession, now: number): Due => ({
  offer: offerFor(session),
  about: { kind: 'cache', ...subjectOf(session), expiresInMs: (session.report?.cacheExpiresAt ?? now) - now },
});
