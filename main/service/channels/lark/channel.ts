import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { hashOf } from '../../../../core/rules/hash';
import type { Message } from '../../../../core/rules/wording/reminders';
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

const larkText = ({ title, body }: Message): string => [title, body, `On ${hostname()}`].map(asPlainText).join('\n');

export function larkChannel(context: Context, secret: LarkSecret): Channel {
  const client = new LarkClient(context.clock);
  return {
    id: 'lark',
    label: 'The Lark message',
    isOn: () =>
      context.settings['lark.enabled'] &&
      (context.settings['lark.when'] === 'always' || (context.host.isAway?.() ?? true)),
    async send(message) {
      const { 'lark.base_url': baseUrl, 'lark.app_id': appId, 'lark.owner': owner } = context.settings;
      const appSecret = (await secret.read()) ?? '';
      const missing = Object.entries({ 'app id': appId, 'app secret': appSecret, owner }).filter(([, value]) => !value);
      if (missing.length > 0)
        throw new Error(`Set the ${new Intl.ListFormat('en-GB').format(missing.map(([name]) => name))} in Settings.`);
      await client.send(
        { baseUrl, appId, appSecret, owner },
        larkText(message),
        message.key ? hashOf(message.key) : randomUUID(),
      );
    },
  };
}
