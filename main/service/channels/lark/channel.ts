import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { Failed } from '../../../../core/rules/failures/failed';
import { hashOf } from '../../../../core/rules/hash';
import type { Message } from '../../../../core/rules/messages/message';
import type { Context } from '../../runtime/context';
import type { Channel } from '../channels';
import { LarkClient } from './client';
import type { LarkSecret } from './secret';

const LOOK_ALIKES: Record<string, string> = {
  '<': '‹',
  '>': '›',
  '[': '［',
  ']': '］',
  '**': '∗∗',
  '://': ':\u200b//',
};

/** Lark reads mentions, styles and links in a text message. Only the reminder's own counter keeps its brackets. */
const asPlainText = (text: string): string =>
  text.replace(/\[\d\/\d\]$|[<>[\]]|\*\*|:\/\//g, (markup) => LOOK_ALIKES[markup] ?? markup);

const larkText = ({ title, body, fullBody = body }: Message): string =>
  [title, fullBody, `On ${hostname()}`].map(asPlainText).join('\n');

export function larkChannel(context: Context, secret: LarkSecret): Channel {
  const client = new LarkClient(context.clock);
  return {
    id: 'lark',
    isOn: () =>
      context.settings['lark.enabled'] &&
      (context.settings['lark.when'] === 'always' || (context.host.isAway?.() ?? true)),
    async send(message) {
      const { 'lark.base_url': baseUrl, 'lark.app_id': appId, 'lark.owner': owner } = context.settings;
      const appSecret = (await secret.reveal()) ?? '';
      const account = { baseUrl, appId, appSecret, owner };
      const missing = (['baseUrl', 'appId', 'appSecret', 'owner'] as const).filter((field) => !account[field]);
      if (missing.length > 0) throw new Failed({ code: 'lark-incomplete', missing });
      // Someone is waiting for the answer to a test, and can press again.
      const attempts = message.event === 'test' ? 1 : undefined;
      await client.send(account, larkText(message), message.key ? hashOf(message.key) : randomUUID(), attempts);
    },
  };
}
