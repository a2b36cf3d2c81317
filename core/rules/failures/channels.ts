import { explainLarkRefusal } from './lark';
import type { Because, Nothing, Words } from './words';

export interface ChannelFacts {
  'no-channel': Nothing;
  'channel-unknown': { id: string };
  'not-sent': Because & { channel: 'desktop' | 'lark' };
  'no-notifications': Nothing;
  'notify-send-missing': Nothing;
  'notification-unanswered': Nothing;
  'lark-incomplete': { missing: ('baseUrl' | 'appId' | 'appSecret' | 'owner')[] };
  'lark-unreachable': { host: string; errno?: string };
  'lark-refused': { status: number; larkCode?: number; retryAfterMs?: number };
  'keyring-locked': Nothing;
}

const CHANNELS = { desktop: 'The notification', lark: 'The Lark message' };
const LARK_FIELDS = { baseUrl: 'region', appId: 'app id', appSecret: 'app secret', owner: 'owner' };

export const CHANNEL_WORDS: Words<ChannelFacts> = {
  'no-channel': 'No reminder can reach you, because this machine has no notifications. Set up Lark in Settings.',
  'channel-unknown': ({ id }) => `There is no channel "${id}".`,
  'not-sent': ({ channel, cause }, explain) => `${CHANNELS[channel]} could not be sent: ${explain(cause)}`,
  'no-notifications': 'this machine has no notifications',
  'notify-send-missing': 'notify-send is not installed (package libnotify-bin)',
  'notification-unanswered': 'no notification service answered',
  'lark-incomplete': ({ missing }) =>
    `Set the ${new Intl.ListFormat('en-GB').format(missing.map((field) => LARK_FIELDS[field]))} in Settings.`,
  'lark-unreachable': ({ host, errno }) =>
    `${host} cannot be reached (${errno ?? 'no answer in time'}). Check the network.`,
  'lark-refused': ({ status, larkCode }) => explainLarkRefusal(status, larkCode),
  'keyring-locked': 'The system keyring did not give up the app secret. Unlock it, or enter the secret again.',
};
