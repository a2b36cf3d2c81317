import type { Context } from '../runtime/context';
import { type Channel, linesOf, withoutLinks } from './channel';
import { assertAccepted, request } from './net/http';

const STAND_INS: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '*': '∗',
  _: '＿',
  '~': '∼',
  '`': 'ˋ',
  '@': '@\u200b',
  ':': ':\u200b',
};

/** Slack can escape only three characters. Its styles, mentions and emoji begin where a word does. */
const asSlackText = (text: string): string =>
  withoutLinks(text).replace(/[&<>`]|(?<![A-Za-z\d])[*_~@]|:(?=[\w+-]+:)/g, (mark) => STAND_INS[mark] ?? mark);

export const webhookChannel = (context: Context): Channel => ({
  id: 'webhook',
  isOn: () => context.settings['webhook.url'] !== '',
  async send(message, { id, retry }) {
    const url = context.settings['webhook.url'];
    const json = {
      event: message.event,
      text: asSlackText(linesOf(message).join('\n')),
      sessions: message.sessions.map((session) => ({ ...session, project: session.project ?? null })),
    };
    const headers = { 'idempotency-key': id };
    await retry((timeoutMs) => request(url, { json, headers }, timeoutMs).then(assertAccepted));
  },
});
