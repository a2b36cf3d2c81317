import type { Handlers } from '../../../core/rules/api/contract';
import type { GaugedSession, Reminder, SessionView } from '../../../core/rules/api/snapshot';
import { canCompactNow } from '../../../core/rules/live/readiness';
import { cacheReminderAt } from '../../../core/rules/nudge/cache';
import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import { cacheMessage, countdownMessage, type Message } from '../../../core/rules/wording/reminders';
import type { Channels } from '../channels/channels';
import type { Compactions } from '../compaction';
import type { Context } from '../runtime/context';
import { NudgeMonitor, type Outcome } from './monitor';
import { NudgeState } from './state';

/** Everything that Tidemark says unasked: the ladder, countdowns and cache reminders, and the holds on them. */
export class Reminders {
  private readonly state: NudgeState;
  private readonly monitor: NudgeMonitor;

  constructor(
    private readonly context: Context,
    private readonly channels: Channels,
    private readonly compactions: Compactions,
  ) {
    this.state = new NudgeState(context.home, context.problems);
    this.monitor = new NudgeMonitor(context, this.state, { compose: (session, nudge) => this.compose(session, nudge) });
  }

  readonly handlers: Handlers<'nudge.'> = {
    'nudge.snooze': ({ sessionId, ms }) => {
      const change = { snoozedUntil: ms > 0 ? this.context.clock() + ms : 0 };
      if (sessionId) this.state.updateSession(sessionId, change);
      else this.state.update(change);
    },
    'nudge.mute': ({ sessionId, isMuted }) => this.state.updateSession(sessionId, { isMuted }),
    'nudge.dismiss': () =>
      this.state.update({ reminders: this.sent.map((reminder) => ({ ...reminder, isDismissed: true })) }),
    'nudge.test': ({ channel }) => this.channels.test(channel),
  };

  get sent(): Reminder[] {
    return this.state.current.reminders;
  }

  get snoozedUntil(): number | undefined {
    const { snoozedUntil } = this.state.current;
    return snoozedUntil > this.context.clock() ? snoozedUntil : undefined;
  }

  view(session: GaugedSession): SessionView {
    const { compactions } = this;
    return {
      ...this.monitor.view(session),
      compacting: compactions.stateOf(session.id),
      compactsWhenIdle: compactions.isAutomatic(session),
    };
  }

  /** The times at which something may be due, though no file has changed. */
  deadlines(sessions: readonly SessionView[]): number[] {
    return sessions.flatMap((session) => [
      session.nudge.until ?? 0,
      this.cacheReminderAt(session) ?? 0,
      session.compacting?.phase === 'countdown' ? session.compacting.endsAt : 0,
    ]);
  }

  async tick(sessions: readonly GaugedSession[]): Promise<Outcome> {
    const views = sessions.map((session) => this.view(session));
    this.compactions.advance(views);
    const outcome = await this.monitor.tick(sessions, async (message, session) => {
      const deliver = (): Promise<boolean> => this.channels.deliver(message);
      return message.offer === 'cancel' ? this.compactions.countDown(session, deliver) : deliver();
    });
    await this.remindOfCache(views);
    return outcome;
  }

  private compose(session: GaugedSession, nudge: Message): Message {
    if (!canCompactNow(session)) return nudge;
    const isAutomatic = this.compactions.isAutomatic(session);
    return isAutomatic
      ? countdownMessage(session, this.context.settings['compact.countdown_ms'])
      : { ...nudge, offer: 'compact' };
  }

  private cacheReminderAt(session: SessionView): number | undefined {
    const { settings, clock } = this.context;
    return cacheReminderAt(session, this.state.session(session.id).cacheRemindedAt ?? 0, settings, clock());
  }

  private async remindOfCache(sessions: readonly SessionView[]): Promise<void> {
    const at = this.context.clock();
    const session = sessions.find((candidate) => (this.cacheReminderAt(candidate) ?? Number.POSITIVE_INFINITY) <= at);
    if (!session || at - this.state.current.lastAttemptAt < ATTEMPT_SPACING) return;
    this.state.updateSession(session.id, { cacheRemindedAt: at });
    this.state.update({ lastAttemptAt: at });
    const message: Message = { ...cacheMessage(session, at), offer: canCompactNow(session) ? 'compact' : undefined };
    const isDelivered = await this.channels.deliver(message);
    this.state.update({ reminders: [...this.sent, { ...message, at, isDelivered }] });
  }
}
