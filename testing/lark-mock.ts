// A loopback server that checks requests as Lark's documentation describes them.
import { longConnection } from './lark-connection';
import { createMock, onLoopback } from './servers';

export const LARK_SECRET = 'secret-of-the-test-app';
/** The SDK takes only the second form. */
export const APP_IDS = ['cli_test', 'cli_0123456789abcdef'];

const partsOf = (element) => [element, ...(element.elements ?? element.columns ?? []).flatMap(partsOf)];
const isPlain = (text, most = Infinity) => text?.tag === 'plain_text' && text.content && text.content.length <= most;

/** JSON 2.0 has no `action` element, and only a shared card can be updated. */
function isCard(card) {
  const isElement = ({ tag, text, behaviors }) =>
    ({
      div: isPlain(text),
      column_set: true,
      column: true,
      button:
        isPlain(text, 100) &&
        behaviors?.every(({ type, value }) => type === 'callback' && value.constructor === Object),
    })[tag];
  const elements = card.body?.elements.flatMap(partsOf) ?? [];
  const fits = Buffer.byteLength(JSON.stringify(card)) <= 30_000 && elements.length <= 200;
  return (
    card.schema === '2.0' && card.config.update_multi && isPlain(card.header.title) && elements.every(isElement) && fits
  );
}

/** What its reader sees. */
function readCard(card) {
  const elements = card.body.elements.flatMap(partsOf);
  const buttons = elements.filter(({ tag }) => tag === 'button');
  return {
    title: card.header.title.content,
    text: elements.find(({ tag }) => tag === 'div').text.content,
    labels: buttons.map(({ text }) => text.content),
    values: Object.fromEntries(buttons.map(({ text, behaviors }) => [text.content, behaviors[0].value])),
    card,
  };
}

function contentOf({ msg_type: type, content }) {
  const parsed = typeof content === 'string' ? JSON.parse(content) : {};
  if (type === 'text') return typeof parsed.text === 'string' && { text: parsed.text };
  return type === 'interactive' && isCard(parsed) && readCard(parsed);
}

/** `script` holds faults for the next message requests: 'expire', 'throttle', 'drop', 'hang', or [status, code]. */
export async function startLarkMock() {
  const lark = { script: [], messages: [], uuids: [], requests: [], tokensIssued: 0, validToken: '', isOffline: false };
  const server = createMock((request, response, raw) => {
    const answer = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(request.url, 'http://mock');
    const updated = lark.messages.find(({ id, card }) => card && pathname === `/open-apis/im/v1/messages/${id}`);
    if (
      request.method !== (updated ? 'PATCH' : 'POST') ||
      !request.headers['content-type']?.startsWith('application/json')
    )
      return answer(400, { code: 9499 });
    const body = JSON.parse(raw);
    lark.requests.push({ method: request.method, url: request.url, body });

    if (pathname === '/callback/ws/endpoint') {
      if (lark.isOffline) return answer(503, {});
      const isKnown = APP_IDS.includes(body.AppID) && body.AppSecret === LARK_SECRET;
      return answer(200, isKnown ? { code: 0, data: line.endpoint() } : { code: 514, msg: body.AppSecret, data: {} });
    }
    if (pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (!APP_IDS.includes(body.app_id) || body.app_secret !== LARK_SECRET)
        return answer(200, { code: 10014, msg: `bad ${body.app_secret}` });
      lark.validToken = `t-${++lark.tokensIssued}`;
      return answer(200, { code: 0, tenant_access_token: lark.validToken, expire: 7200 });
    }
    if (!updated && pathname !== '/open-apis/im/v1/messages') return answer(404, {});

    const fault = lark.script.shift();
    if (!updated) lark.uuids.push(body.uuid);
    if (fault === 'expire') lark.validToken = '';
    if (request.headers.authorization !== `Bearer ${lark.validToken}`) return answer(400, { code: 99991663 });
    if (fault === 'hang') return;
    if (fault === 'throttle') return answer(429, { code: 99991400 }, { 'x-ogw-ratelimit-reset': '1' });
    if (Array.isArray(fault)) return answer(fault[0], { code: fault[1] });
    const content = contentOf(updated ? { msg_type: 'interactive', ...body } : body);
    if (!content || body.uuid?.length > 50) return answer(400, { code: 230001 });
    if (updated) {
      Object.assign(updated, content, { updates: updated.updates + 1 });
      return answer(200, { code: 0, data: {} });
    }
    const recipient = { open_id: /^ou_/, email: /@/ }[searchParams.get('receive_id_type')];
    if (!recipient?.test(body.receive_id)) return answer(400, { code: 230034 });

    const earlier = body.uuid && lark.messages.find(({ uuid }) => uuid === body.uuid);
    const message = earlier || {
      id: `om_${lark.messages.length}`,
      uuid: body.uuid,
      to: body.receive_id,
      updates: 0,
      ...content,
    };
    if (!earlier) lark.messages.push(message);
    // The worst kind of drop: the message is delivered, and the answer is lost.
    if (fault === 'drop') return request.socket.destroy();
    answer(200, { code: 0, data: { message_id: message.id, chat_id: 'oc_owner' } });
  });
  const line = longConnection(server);
  return Object.assign(await onLoopback(server, lark), {
    env: {
      LARK_SESSION_NUDGE_ENABLED: 'true',
      LARK_APP_ID: 'cli_test',
      LARK_APP_SECRET: LARK_SECRET,
      LARK_OWNER_OPEN_ID: 'ou_owner',
    },
    line,
    /** `message` may be a copy of one from earlier. A card in the answer takes the place of the one that was pressed. */
    async press(message, label, { by = 'ou_owner', chat = 'oc_owner', on = message.id, ...how } = {}) {
      const event = {
        operator: { open_id: by },
        action: { tag: 'button', value: message.values[label] },
        context: { open_message_id: on, open_chat_id: chat },
      };
      const answer = await line.push('card.action.trigger', event, how);
      if (answer.card && !(answer.card.type === 'raw' && isCard(answer.card.data))) return { failure: 'bad card' };
      if (answer.card) Object.assign(lark.messages.find(({ id }) => id === on) ?? {}, readCard(answer.card.data));
      return answer;
    },
  });
}
