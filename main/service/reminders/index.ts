import type { Handlers } from '../../../core/rules/api/contract';
import type { SentReminder, SessionView, Snapshot } from '../../../core/rules/api/snapshot';
import { canCompactNow } from '../../../core/rules/live/readiness';
import { whyLapsed } from '../../../core/rules/live/standing';
import { cacheReminderAt } from '../../../core/rules/nudge/cache';
import { ATTEMPT_SPACING } from '../../../core/rules/nudge/episode';
import type { Due } from '../../../core/rules/nudge/reminder';
import { cacheReminder, countdownReminder } from '../../../core/rules/nudge/reminder';
import type { GaugedSession } from '../../../core/rules/sessions/session';
import { reminderMessage } from '../../../core/rules/wording/reminders';
import { pathIn } from '../../../core/store/files/home';
import type { Channels } from '../channels/channels';
import type { Compactions } from '../compaction';
import type { Context, Feature } from '../runtime/context';
import type { Sessions } from '../sessions';
import { NudgeMonitor, type TickOutcome } from './monitor';
import { NudgeState } from './state';

/** Everything that Tidemark says unasked: the ladder, countdowns and cache reminders, and the holds on them. */
export class Reminders implements Feature {
  private readonly state: NudgeState;
  private readonly monitor: NudgeMonitor;
  /** The notifications that may still be on screen. */
  private readonly standing = new Map<AbortController, Due & { sessionId: string; at: number }>();
  private isStopped = false;

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
    private readonly channels: Channels,
    private readonly compactions: Compactions,
  ) {
    this.state = new NudgeState(context.home, context.problems);
    this.monitor = new NudgeMonitor(context, this.state, { compose: (session, rung) => this.compose(session, rung) });
  }

  readonly handlers: Handlers<'nudge.'> = {
    'nudge.snooze': ({ sessionId, ms }) => {
      const change = { snoozedUntil: ms > 0 ? this.context.clock() + ms : 0 };
      if (sessionId) this.state.updateSession(sessionId, change);
      else this.state.update(change);
    },
    'nudge.mute': ({ sessionId, isMuted }) => this.state.updateSession(sessionId, { isMuted }),
    'nudge.dismiss': () => this.state.update({ dismissedUntil: this.sent().at(-1)?.at ?? 0 }),
    'nudge.test': ({ channel }) => this.channels.test(channel),
  };

  watched(): string[] {
    return [pathIn(this.context.home, 'snoozes')];
  }

  read(): void {
    this.state.adoptSnoozes();
    this.state.keep(this.sessions.list.map(({ id }) => id));
    this.review();
  }

  sent(): SentReminder[] {
    return this.state.reminders();
  }

  /** Whether a reminder is waiting to be tried again, and has no way out. */
  get isStuck(): boolean {
    const isWaiting = ({ sessionId, isDelivered }: SentReminder): boolean =>
      !isDelivered && ['due', 'retry-wait'].includes(this.viewOf(sessionId)?.nudge.reason ?? '');
    return !this.channels.isAnyOn && this.sent().some(isWaiting);
  }

  get snoozedUntil(): number | undefined {
    const { snoozedUntil } = this.state.common;
    return snoozedUntil > this.context.clock() ? snoozedUntil : undefined;
  }

  views(): SessionView[] {
    return this.sessions.list.map((session) => this.view(session));
  }

  deadlines({ sessions }: Snapshot): number[] {
    return sessions.flatMap((session) => [
      session.nudge.until ?? 0,
      this.cacheReminderAt(session) ?? 0,
      session.report?.cacheExpiresAt ?? 0,
      session.compacting?.phase === 'countdown' ? session.compacting.endsAt : 0,
    ]);
  }

  stop(): void {
    this.isStopped = true;
    // Their buttons are about to stop working, and a countdown will not run.
    for (const withdrawal of this.standing.keys()) withdrawal.abort('cancelled');
  }

  async tick(): Promise<TickOutcome | undefined> {
    if (this.isStopped) return undefined;
    const views = this.views();
    this.compactions.advance(views);
    const outcome = await this.monitor.tick(views, (reminder, session) => {
      const deliver = (): Promise<boolean> => this.deliver(reminder, session);
      const method = 'trimsTo' in reminder.about && reminder.about.trimsTo ? 'trim' : 'summary';
      return reminder.offer === 'cancel' ? this.compactions.countDown(session, method, deliver) : deliver();
    });
    await this.remindOfCache(views);
    this.review();
    return outcome;
  }

  private async deliver(reminder: Due, { id: sessionId }: GaugedSession): Promise<boolean> {
    const withdrawal = new AbortController();
    this.standing.set(withdrawal, { ...reminder, sessionId, at: this.context.clock() });
    const isDelivered = await this.channels.deliver(reminderMessage({ ...reminder, sessionId }), withdrawal.signal);
    if (!isDelivered) this.standing.delete(withdrawal);
    return isDelivered;
  }

  /** Takes back what has stopped being true. */
  private review(): void {
    for (const [withdrawal, reminder] of this.standing) {
      const lapse = whyLapsed(reminder, this.viewOf(reminder.sessionId), this.context.clock());
      if (!lapse) continue;
      this.standing.delete(withdrawal);
      withdrawal.abort(lapse);
    }
  }

  private viewOf(id: string): SessionView | undefined {
    const session = this.sessions.list.find((candidate) => candidate.id === id);
    return session && this.view(session);
  }

  private view(session: GaugedSession): SessionView {
    return {
      ...this.monitor.view(session),
      compacting: this.compactions.stateOf(session.id),
      compactsWhenIdle: this.compactions.isAutomatic(session),
    };
  }

  private compose(session: GaugedSession, rung: Due): Due {
    const isAutomatic = canCompactNow(session) && this.compactions.isAutomatic(session);
    const { 'compact.countdown_ms': countdownMs, 'compact.automatic_method': method } = this.context.settings;
    return isAutomatic ? countdownReminder(session, countdownMs, method) : rung;
  }

  private cacheReminderAt(session: SessionView): number | undefined {
    const { settings, clock } = this.context;
    return cacheReminderAt(session, this.state.session(session.id).cacheRemindedAt ?? 0, settings, clock());
  }

  private async remindOfCache(sessions: readonly SessionView[]): Promise<void> {
    const at = this.context.clock();
    const session = sessions.find((candidate) => (this.cacheReminderAt(candidate) ?? Number.POSITIVE_INFINITY) <= at);
    if (!session || at - this.state.common.lastAttemptAt < ATTEMPT_SPACING) return;
    this.state.updateSession(session.id, { cacheRemindedAt: at });
    this.state.update({ lastAttemptAt: at });
    const reminder = cacheReminder(session, at);
    this.state.noteReminder(session.id, { ...reminder, at, isDelivered: await this.deliver(reminder, session) });
  }
}
