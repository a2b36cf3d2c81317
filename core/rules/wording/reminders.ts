import { commandsOf } from '../agents/profile';
import { formatDuration, formatExact, oneLine } from '../format';
import { RUNGS } from '../nudge/episode';
import type { Due } from '../nudge/reminder';
import type { Reminder, ReminderFacts } from '../sessions/events';
import { sessionLabel } from '../sessions/session';

/** Plain text. Each channel escapes it for its own markup. */
export interface Message extends Pick<Reminder, 'key' | 'offer'> {
  title: string;
  body: string;
  sessionId?: string;
}

export const TEST_MESSAGE: Message = {
  title: 'Tidemark can reach you',
  body: 'Reminders to compact will arrive like this.',
};

function wordsFor(about: ReminderFacts, id: string): Pick<Message, 'title' | 'body'> {
  if (about.kind === 'quoted') return { title: about.title, body: about.body };
  const { tokens, title, project } = about;
  const where = project ? ` in ${oneLine(project, 40)}` : '';
  const holds = `“${oneLine(sessionLabel({ id, title }), 60)}” holds ${formatExact(tokens)} tokens`;
  const { compact, clear } = commandsOf(about);
  switch (about.kind) {
    case 'rung':
      return {
        title: `Time to compact${where} [${about.rung}/${RUNGS}]`,
        body: [
          `${holds} and has been idle for ${formatDuration(about.idleMs)}.`,
          `Type ${compact}${clear ? `, or ${clear} to start afresh` : ''}.`,
          about.nextInMs ? `Next reminder in ${formatDuration(about.nextInMs)}.` : 'This is the last reminder.',
        ].join(' '),
      };
    case 'countdown':
      return {
        title: `Compacting${where} in ${formatDuration(about.countdownMs)}`,
        body: `${holds} and is idle. To stop this, send it a prompt, or press Cancel in Tidemark.`,
      };
    case 'cache':
      return {
        title: `Compact${where} while it is cheap`,
        body: `${holds}, and its prompt cache expires in ${formatDuration(about.expiresInMs)}. Type ${compact} before then.`,
      };
  }
}

export const reminderMessage = ({ about, key, offer, sessionId }: Due & { sessionId: string }): Message => ({
  ...wordsFor(about, sessionId),
  sessionId,
  key,
  offer,
});
