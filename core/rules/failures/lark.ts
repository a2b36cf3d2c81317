const CREDENTIALS = 'Check the app id, the app secret and the region.';
const RECIPIENT = 'Lark does not know the owner. Check their email, or use the open_id that belongs to this app.';
const THROTTLED = 'Lark is limiting requests for now.';
const TOKEN = 'Lark keeps refusing its own access token. Check that the app is enabled.';

export const INVALID_TOKEN_CODES = [99991663, 99991664, 99991671];
export const THROTTLED_CODES = [99991400, 230020];
/** The long connection's own server errors. */
export const BUSY_CODES = [1, 1000040343];

const ADVICE: Record<number, string> = {
  // These two are the long connection's.
  403: CREDENTIALS,
  514: CREDENTIALS,
  10003: CREDENTIALS,
  10014: CREDENTIALS,
  // Any invalid parameter. The owner is the only one that the user supplies.
  230001: RECIPIENT,
  230006: 'The app has no bot. Add the bot capability in the developer console, and publish a version.',
  230013: 'The owner is outside the app’s availability. Add them in the developer console, and publish a version.',
  230034: RECIPIENT,
  230053: 'The owner has stopped this bot’s messages. Allow them again in the chat with the bot.',
  1000040350: 'The app has too many connections. Give each machine an app of its own.',
  99991672: 'The app lacks a permission. Grant im:message:send_as_bot, and publish a version.',
  99992361: RECIPIENT,
};

// Not part of the table, because computing it would run in every hook.
function adviceFor(code: number): string | undefined {
  if (INVALID_TOKEN_CODES.includes(code)) return TOKEN;
  return THROTTLED_CODES.includes(code) ? THROTTLED : ADVICE[code];
}

/** Never quotes the server's own text, which could echo the request and its secret. */
export function explainLarkRefusal(status: number, code: number | undefined): string {
  if (code === undefined)
    return status === 429 ? THROTTLED : `The server answered HTTP ${status}, and not as Lark does. Check the region.`;
  return `${adviceFor(code) ?? 'Lark refused the request. Look this code up in its documentation.'} (Code ${code})`;
}
