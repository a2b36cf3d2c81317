import { isDeepStrictEqual } from 'node:util';
import type { SessionView } from '../../../core/rules/api/snapshot';
import { decide, type Reason } from '../../../core/rules/nudge/decide';
import { climb } from '../../../core/rules/nudge/episode';
import type { Due } from '../../../core/rules/nudge/reminder';
import { rungReminder } from '../../../core/rules/nudge/reminder';
import type { GaugedSession } from '../../../core/rules/sessions/session';
import type { Settings } from '../../../core/rules/settings/schema';
import type { Clock } from '../../../core/rules/time';
import type { NudgeState } from './state';

export type TickOutcome = Reason | 'nudged' | 'send-failed';

/** Resolves to whether any channel took the reminder. */
export type Deliver = (reminder: Due, session: GaugedSession) => Promise<boolean>;

interface Options {
  startedAt?: number;
  /** May say something else in a reminder's place. */
  compose?(session: GaugedSession, rung: Due): Due;
}

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

export class NudgeMonitor {
  private isSending = false;
  private startedAt: number;

  constructor(
    private readonly given: { clock: Clock; settings: Settings },
    private readonly state: NudgeState,
    private readonly options: Options = {},
  ) {
    this.startedAt = options.startedAt ?? given.clock();
  }

  view(session: GaugedSession): SessionView {
    const { isMuted = false, snoozedUntil = 0 } = this.state.session(session.id);
    return { ...session, nudge: this.decide(session).status, isMuted, isSnoozed: snoozedUntil > this.given.clock() };
  }

  /** Sends at most one nudge. Otherwise it reports the heaviest session's reason. */
  async tick(sessions: readonly GaugedSession[], deliver: Deliver): Promise<TickOutcome> {
    if (!this.given.settings['nudge.enabled']) return 'disabled';
    if (this.isSending) return 'busy';
    // After the clock is set back, these would lie in the future and hold every reminder.
    const now = this.given.clock();
    this.startedAt = Math.min(this.startedAt, now);
    if (this.state.common.lastAttemptAt > now) this.state.update({ lastAttemptAt: now });

    const heaviestFirst = sessions.toSorted((a, b) => (b.contextTokens ?? 0) - (a.contextTokens ?? 0));
    const reasons = heaviestFirst.map((session) => this.advance(session));
    const due = heaviestFirst[reasons.indexOf('due')];
    if (!due) return reasons.find((reason) => reason !== 'not-open' && reason !== 'no-stats') ?? 'no-stats';

    this.isSending = true;
    try {
      return await this.send(due, deliver);
    } finally {
      this.isSending = false;
    }
  }

  private decide(session: GaugedSession): ReturnType<typeof decide> {
    const { episode, isMuted = false, snoozedUntil = 0 } = this.state.session(session.id);
    return decide(session, episode, {
      settings: this.given.settings,
      now: this.given.clock(),
      startedAt: this.startedAt,
      lastAttemptAt: this.state.common.lastAttemptAt,
      snoozedUntil: Math.max(snoozedUntil, this.state.common.snoozedUntil),
      isMuted,
    });
  }

  private advance(session: GaugedSession): Reason {
    const { episode, status } = this.decide(session);
    const before = this.state.session(session.id).episode;
    if (episode !== before && !isDeepStrictEqual(asStored(episode), asStored(before))) {
      this.state.updateSession(session.id, { episode });
    }
    return status.reason;
  }

  private async send(session: GaugedSession, deliver: Deliver): Promise<TickOutcome> {
    const { state, given } = this;
    const at = given.clock();
    const episode = climb(state.session(session.id).episode, session.contextTokens ?? 0, at);
    const rung = rungReminder(session, episode.rungs, given.settings['nudge.cooldown_ms'], at);
    const reminder = this.options.compose?.(session, rung) ?? rung;
    // Saved first, so that a crash while sending cannot become a burst of reminders.
    state.update({ lastAttemptAt: at });
    const isDelivered = await deliver(reminder, session);
    if (isDelivered) state.updateSession(session.id, { episode });
    state.noteReminder(session.id, { ...reminder, at, isDelivered });
    return isDelivered ? 'nudged' : 'send-failed';
  }
}
