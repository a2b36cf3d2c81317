import { commandsOf } from '../agents/profile';
import { explainFailure } from '../failures/explain';
import type { Lapse } from '../failures/sessions';
import { formatDuration, formatExact, formatTokens, oneLine } from '../format';
import { RUNGS } from '../nudge/episode';
import type { Due } from '../nudge/reminder';
import type { Reminder, ReminderFacts } from '../sessions/events';
import { sessionLabel } from '../sessions/session';
import { UNTRIED } from './trim';

/** Plain text. Each channel escapes it for its own markup. */
export interface Message extends Pick<Reminder, 'key' | 'offer'> {
  title: string;
  body: string;
  sessionId?: string;
  /** The size that it names. */
  tokens?: number;
}

export const TEST_MESSAGE: Message = {
  title: 'Tidemark can reach you',
  body: 'Reminders to compact will arrive like this.',
};

/** The answer to a button on a notification that was withdrawn. */
export const lapsedMessage = (lapse: Lapse, sessionId: string): Message => ({
  title: 'Nothing was done',
  body: explainFailure({ code: 'reminder-lapsed', lapse }),
  sessionId,
});

function wordsFor(about: ReminderFacts, id: string, isDelivered: boolean): Pick<Message, 'title' | 'body'> {
  if (about.kind === 'quoted') return { title: about.title, body: about.body };
  const { tokens, title, project, trimsTo } = about;
  const where = project ? ` in ${oneLine(project, 40)}` : '';
  const holds = `“${oneLine(sessionLabel({ id, title }), 60)}” holds ${formatExact(tokens)} tokens`;
  const { compact, trim, clear } = commandsOf(about);
  const leaves = trimsTo && `A trim would leave an estimated ${formatTokens(trimsTo)}`;
  switch (about.kind) {
    case 'rung':
      return {
        title: `Time to ${leaves ? 'trim' : 'compact'}${where}${isDelivered ? ` [${about.rung}/${RUNGS}]` : ''}`,
        body: [
          `${holds} and has been idle for ${formatDuration(about.idleMs)}.`,
          leaves && `${leaves}; a summary sends them all to the model once.`,
          leaves
            ? `Type ${trim ? `${trim} or ` : ''}${compact}. ${UNTRIED}`
            : `Type ${compact}${clear ? `, or ${clear} to start afresh` : ''}.`,
          isDelivered &&
            (about.nextInMs ? `Next reminder in ${formatDuration(about.nextInMs)}.` : 'This is the last reminder.'),
        ]
          .filter(Boolean)
          .join(' '),
      };
    case 'countdown':
      return {
        title: `${leaves ? 'Trimming' : 'Compacting'}${where} in ${formatDuration(about.countdownMs)}`,
        body: `${holds} and is idle. ${leaves ? `${leaves}, and needs no model` : 'The model will summarise it'}. To stop this, send it a prompt, or press Cancel in Tidemark.`,
      };
    case 'cache':
      return {
        title: `Compact${where} while it is cheap`,
        body: `${holds}, and its prompt cache expires in ${formatDuration(about.expiresInMs)}. Type ${compact} before then.`,
      };
  }
}

/** One that reached nobody is not counted, so it has no number and promises no next one. */
export const reminderMessage = ({
  about,
  key,
  offer,
  sessionId,
  isDelivered = true,
}: Due & { sessionId: string; isDelivered?: boolean }): Message => ({
  ...wordsFor(about, sessionId, isDelivered),
  sessionId,
  tokens: about.kind === 'quoted' ? undefined : about.tokens,
  key,
  offer,
});
