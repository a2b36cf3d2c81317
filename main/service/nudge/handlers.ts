import type { Handlers } from '../../../core/api/contract';
import type { Channels } from '../channels/channels';
import type { Context } from '../context';
import type { NudgeState } from './state';

export const nudgeHandlers = ({ clock }: Context, state: NudgeState, channels: Channels): Handlers<'nudge.'> => ({
  'nudge.snooze'({ sessionId, ms }) {
    const change = { snoozedUntil: ms > 0 ? clock() + ms : 0 };
    if (sessionId) state.updateSession(sessionId, change);
    else state.update(change);
  },
  'nudge.mute': ({ sessionId, isMuted }) => state.updateSession(sessionId, { isMuted }),
  'nudge.dismiss': () =>
    state.update({ reminders: state.current.reminders.map((reminder) => ({ ...reminder, isDismissed: true })) }),
  'nudge.test': ({ channel }) => channels.test(channel),
});
