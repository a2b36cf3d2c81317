// Telling the user that a session cannot go on without them.
import type { Session } from '../sessions/session';
import type { Settings } from '../settings/schema';
import { quietUntil } from './quiet-hours';

/** One question of an agent's. It holds nothing of what was asked, because it may leave the machine. */
export interface Wait {
  sessionId: string;
  askedAt: number;
  title?: string;
  project?: string;
  tokens: number | null;
  hasPane: boolean;
}

export const waitOf = ({ id, askedAt, title, project, contextTokens, pane }: Session): Wait | undefined =>
  askedAt
    ? { sessionId: id, askedAt, title, project: project?.name, tokens: contextTokens, hasPane: Boolean(pane) }
    : undefined;

interface Holds {
  isMuted?: boolean;
  snoozedUntil: number;
  /** The `askedAt` of the last wait that the user was told of. */
  toldOfWait?: number;
}

/** When to tell of it, if at all. Snooze and quiet hours only put that off. */
export function waitDueAt({ askedAt }: Wait, holds: Holds, settings: Settings, now: number): number | undefined {
  if (!settings['nudge.when_waiting'] || holds.isMuted || holds.toldOfWait === askedAt) return undefined;
  const earliest = Math.max(askedAt + settings['nudge.waiting_ms'], holds.snoozedUntil, now);
  return quietUntil(settings['nudge.quiet_hours'], earliest) ?? earliest;
}
