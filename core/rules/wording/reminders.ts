import type { GaugedSession } from '../api/snapshot';
import { formatDuration, formatExact, oneLine } from '../format';
import { ATTEMPT_SPACING, gapAfter, RUNGS } from '../nudge/episode';
import { type Session, sessionLabel } from '../sessions/session';

/** Plain text. Each channel escapes it for its own markup. */
export interface Message {
  title: string;
  body: string;
  sessionId?: string;
  /** The same for every attempt at one reminder. */
  key?: string;
  /** A button, where the channel has them. */
  offer?: 'compact' | 'cancel';
}

/** Messages may leave the machine, so a session without a title is not named by its first prompt. */
const quotedTitle = ({ id, title }: Session): string => `“${oneLine(sessionLabel({ id, title }), 60)}”`;

const inProject = ({ project }: Session): string => (project ? ` in ${oneLine(project.name, 40)}` : '');

export function nudgeMessage(session: Session, rung: number, cooldownMs: number, now: number): Message {
  const gap = Math.max(gapAfter(rung, cooldownMs), ATTEMPT_SPACING);
  return {
    sessionId: session.id,
    key: `${session.id} ${rung} ${session.activeAt}`,
    title: `Time to compact${inProject(session)} [${rung}/${RUNGS}]`,
    body: [
      `${holds(session)} and has been idle for ${formatDuration(now - session.activeAt)}.`,
      'Type /compact, or /clear to start afresh.',
      rung < RUNGS ? `Next reminder in ${formatDuration(gap)}.` : 'This is the last reminder.',
    ].join(' '),
  };
}

const holds = (session: Session): string =>
  `${quotedTitle(session)} holds ${formatExact(session.contextTokens ?? 0)} tokens`;

export const countdownMessage = (session: Session, countdownMs: number): Message => ({
  sessionId: session.id,
  offer: 'cancel',
  title: `Compacting${inProject(session)} in ${formatDuration(countdownMs)}`,
  body: `${holds(session)} and is idle. To stop this, send it a prompt, or press Cancel in Tidemark.`,
});

export const cacheMessage = (session: GaugedSession, now: number): Message => ({
  sessionId: session.id,
  title: `Compact${inProject(session)} while it is cheap`,
  body: `${holds(session)}, and its prompt cache expires in ${formatDuration((session.report?.cacheExpiresAt ?? now) - now)}. Type /compact before then.`,
});
