import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import { type Wait, waitDueAt, waitOf } from '../../../core/rules/nudge/waiting';
import type { Session } from '../../../core/rules/sessions/session';
import type { Context } from '../runtime/context';
import type { NudgeState } from './state';

/** Tells of sessions that wait for the user. It shares the holds with reminders, and none of their timing. */
export class WaitMonitor {
  /** The last attempt at each session's wait, until one is delivered. */
  private readonly attempts = new Map<string, { askedAt: number; at: number }>();

  constructor(
    private readonly given: Pick<Context, 'clock' | 'settings'>,
    private readonly state: NudgeState,
  ) {}

  deadlines(sessions: readonly Session[]): number[] {
    return this.pending(sessions, this.given.clock()).map(({ dueAt }) => dueAt);
  }

  async tick(sessions: readonly Session[], deliver: (waits: Wait[]) => Promise<boolean>): Promise<void> {
    const at = this.given.clock();
    const due = this.pending(sessions, at).flatMap(({ wait, dueAt }) => (dueAt <= at ? wait : []));
    if (due.length === 0) return;
    for (const { sessionId, askedAt } of due) this.attempts.set(sessionId, { askedAt, at });
    if (!(await deliver(due.toSorted((a, b) => a.askedAt - b.askedAt)))) return;
    for (const { sessionId, askedAt } of due) {
      // A slow send may have been overtaken by one about a later question.
      if (this.attempts.get(sessionId)?.askedAt !== askedAt) continue;
      this.state.updateSession(sessionId, { toldOfWait: askedAt });
      this.attempts.delete(sessionId);
    }
  }

  private pending(sessions: readonly Session[], now: number): { wait: Wait; dueAt: number }[] {
    return sessions.flatMap((session) => {
      const wait = waitOf(session);
      if (!wait) return [];
      const own = this.state.session(session.id);
      const attempt = this.attempts.get(session.id);
      const retryAt = attempt?.askedAt === wait.askedAt ? attempt.at + ATTEMPT_SPACING : 0;
      const snoozedUntil = Math.max(own.snoozedUntil ?? 0, this.state.common.snoozedUntil, retryAt);
      const dueAt = waitDueAt(wait, { ...own, snoozedUntil }, this.given.settings, now);
      return dueAt === undefined ? [] : { wait, dueAt };
    });
  }
}
