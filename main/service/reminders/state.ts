// nudges.json: ladders, holds and recent reminders.
import * as v from 'valibot';
import { FRESH_EPISODE } from '../../../core/rules/nudge/episode';
import { pathIn } from '../../../core/store/files/home';
import { readState, recoverState, writeState } from '../../../core/store/files/state';
import type { Problems } from '../runtime/problems';

const MAX_SESSIONS = 500;
const MAX_REMINDERS = 100;

const optionalNumber = v.optional(v.number());

const SessionState = v.object({
  id: v.string(),
  episode: v.object({
    rungs: v.number(),
    lastSentAt: v.number(),
    lastSentTokens: v.number(),
    floor: optionalNumber,
    compactedAt: optionalNumber,
    awaitsFloor: v.optional(v.boolean()),
  }),
  isMuted: v.optional(v.boolean()),
  snoozedUntil: optionalNumber,
  cacheRemindedAt: optionalNumber,
});

const Stored = v.object({
  lastAttemptAt: v.optional(v.number(), 0),
  snoozedUntil: v.optional(v.number(), 0),
  /** Least recently changed first. */
  sessions: v.optional(v.array(SessionState), []),
  reminders: v.optional(
    v.array(
      v.object({
        at: v.number(),
        sessionId: v.optional(v.string()),
        title: v.string(),
        body: v.string(),
        isDelivered: v.boolean(),
        isDismissed: v.optional(v.boolean()),
      }),
    ),
    [],
  ),
});

type SessionState = v.InferOutput<typeof SessionState>;
type Stored = v.InferOutput<typeof Stored>;

const parse = (state: unknown): Stored | undefined => (v.is(Stored, state) ? v.parse(Stored, state) : undefined);

/** Works from memory when the file cannot be written, and never writes over one that it could not read. */
export class NudgeState {
  private stored: Stored = v.parse(Stored, {});
  private isWritable = false;
  private readonly path: string;

  constructor(
    home: string,
    private readonly problems: Problems,
    { isReadOnly = false } = {},
  ) {
    this.path = pathIn(home, 'nudges');
    problems.guard('nudge-state', () => {
      this.stored =
        (isReadOnly ? parse(readState(this.path)) : recoverState(this.path, problems.report, parse)) ?? this.stored;
      this.isWritable = !isReadOnly;
    });
  }

  get current(): Readonly<Stored> {
    return this.stored;
  }

  session(id: string): SessionState {
    return this.stored.sessions.find((session) => session.id === id) ?? { id, episode: FRESH_EPISODE };
  }

  update(change: Partial<Stored>): void {
    const { sessions, reminders, ...rest } = { ...this.stored, ...change };
    this.stored = { ...rest, sessions: sessions.slice(-MAX_SESSIONS), reminders: reminders.slice(-MAX_REMINDERS) };
    if (this.isWritable) this.problems.guard('nudge-state', () => writeState(this.path, this.stored));
  }

  updateSession(id: string, change: Partial<SessionState>): void {
    const others = this.stored.sessions.filter((session) => session.id !== id);
    this.update({ sessions: [...others, { ...this.session(id), ...change }] });
  }
}
