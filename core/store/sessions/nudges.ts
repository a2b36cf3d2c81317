// Reminders' state: each session's ladder and holds in its own folder, and what is common to all in nudges.json.

import * as v from 'valibot';
import type { SentReminder } from '../../rules/api/snapshot';
import type { ReportFailure } from '../../rules/failures/failure';
import { sessionPath } from '../../rules/sessions/folder';
import { pathIn } from '../files/home';
import { readState, recoverState, writeState } from '../files/state';
import { appendEvent, readEvents } from './log';

const optionalNumber = v.optional(v.number());

const SessionNudges = v.object({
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
  toldOfWait: optionalNumber,
});

const OldReminder = v.object({
  at: v.number(),
  sessionId: v.optional(v.string()),
  title: v.string(),
  body: v.string(),
  key: v.optional(v.string()),
  offer: v.optional(v.picklist(['compact', 'cancel'])),
  isDelivered: v.boolean(),
  isDismissed: v.optional(v.boolean()),
});

const Stored = v.object({
  lastAttemptAt: v.optional(v.number(), 0),
  snoozedUntil: v.optional(v.number(), 0),
  /** Reminders up to this time have been dismissed. */
  dismissedUntil: v.optional(v.number(), 0),
  // Format 1 kept every session's state here.
  sessions: v.optional(v.array(v.object({ id: v.string(), ...SessionNudges.entries })), []),
  reminders: v.optional(v.array(OldReminder), []),
});

export type SessionNudges = v.InferOutput<typeof SessionNudges>;
type Stored = v.InferOutput<typeof Stored>;
export type CommonNudges = Omit<Stored, 'sessions' | 'reminders'>;

export interface Nudges {
  common: CommonNudges;
  /** What format 1 left in the file, and is not in the sessions' folders yet. */
  unmoved: { sessions: Map<string, SessionNudges>; reminders: SentReminder[] };
}

const parserOf =
  <Schema extends v.GenericSchema>(schema: Schema) =>
  (state: unknown): v.InferOutput<Schema> | undefined =>
    v.is(schema, state) ? v.parse(schema, state) : undefined;

/** With `report`, the caller is the file's writer, and a damaged one is set aside. */
function load<State>(
  path: string,
  parse: (state: unknown) => State | undefined,
  report?: ReportFailure,
): State | undefined {
  return report ? recoverState(path, report, parse) : parse(readState(path));
}

export function nudgesFrom({ sessions, reminders, ...common }: Stored = v.parse(Stored, {})): Nudges {
  const dismissed = reminders.filter(({ isDismissed }) => isDismissed).map(({ at }) => at);
  return {
    common: { ...common, dismissedUntil: Math.max(common.dismissedUntil, ...dismissed) },
    unmoved: {
      sessions: new Map(sessions.map(({ id, ...state }) => [id, state])),
      reminders: reminders.flatMap(({ title, body, sessionId, isDismissed, ...rest }) =>
        sessionId ? { ...rest, sessionId, about: { kind: 'quoted', title, body } } : [],
      ),
    },
  };
}

export const readNudges = (home: string, report?: ReportFailure): Nudges =>
  nudgesFrom(load(pathIn(home, 'nudges'), parserOf(Stored), report));

export const readSessionNudges = (home: string, id: string, report?: ReportFailure): SessionNudges | undefined =>
  load(sessionPath(home, id, 'nudge.json'), parserOf(SessionNudges), report);

export const writeSessionNudges = (home: string, id: string, state: SessionNudges): void =>
  writeState(sessionPath(home, id, 'nudge.json'), state);

export const writeNudges = (home: string, common: CommonNudges): void => writeState(pathIn(home, 'nudges'), common);

/** The old file is replaced last, and each step can be repeated, so a kill at any point loses nothing. */
export function moveOldNudges(home: string, { common, unmoved: { sessions, reminders } }: Nudges): void {
  if (sessions.size === 0 && reminders.length === 0) return;
  for (const [id, state] of sessions) writeSessionNudges(home, id, state);
  for (const { sessionId, ...reminder } of reminders) {
    const isLogged = readEvents(home, sessionId).some(({ event, at }) => event === 'reminded' && at === reminder.at);
    if (!isLogged) appendEvent(home, sessionId, { event: 'reminded', ...reminder });
  }
  writeNudges(home, common);
}
