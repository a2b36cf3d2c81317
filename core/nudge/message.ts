import { formatDuration, formatExact, oneLine } from '../format';
import { type Session, sessionLabel } from '../sessions/session';
import { ATTEMPT_SPACING, gapAfter, RUNGS } from './episode';

/** Plain text. Each channel escapes it for its own markup. */
export interface Message {
  title: string;
  body: string;
  sessionId?: string;
  /** The same for every attempt at one reminder. */
  key?: string;
}

/** Messages may leave the machine, so a session without a title is not named by its first prompt. */
export const quotedTitle = ({ id, title }: Session): string => `“${oneLine(sessionLabel({ id, title }), 60)}”`;

export const inProject = ({ project }: Session): string => (project ? ` in ${oneLine(project.name, 40)}` : '');

export function nudgeMessage(session: Session, rung: number, cooldownMs: number, now: number): Message {
  const size = formatExact(session.contextTokens ?? 0);
  const gap = Math.max(gapAfter(rung, cooldownMs), ATTEMPT_SPACING);
  return {
    sessionId: session.id,
    key: `${session.id} ${rung} ${session.activeAt}`,
    title: `Time to compact${inProject(session)} [${rung}/${RUNGS}]`,
    body: [
      `${quotedTitle(session)} holds ${size} tokens and has been idle for ${formatDuration(now - session.activeAt)}.`,
      'Type /compact, or /clear to start afresh.',
      rung < RUNGS ? `Next reminder in ${formatDuration(gap)}.` : 'This is the last reminder.',
    ].join(' '),
  };
}
