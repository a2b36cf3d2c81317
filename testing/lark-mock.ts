// A loopback server that checks requests as Lark's documentation describes them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const LARK_SECRET = 'secret-of-the-test-app';

const isText = (content) => typeof content === 'string' && typeof JSON.parse(content).text === 'string';

/** `script` holds faults for the next message requests: 'expire', 'throttle', 'drop', 'hang', or [status, code]. */
export async function startLarkMock() {
  const lark = { script: [], messages: [], uuids: [], tokensIssued: 0, validToken: '' };
  const server = createServer(async (request, response) => {
    const answer = (status, body, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(request.url, 'http://mock');
    if (request.method !== 'POST' || !request.headers['content-type']?.startsWith('application/json'))
      return answer(400, { code: 9499 });
    const body = await json(request);

    if (pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (body.app_id !== 'cli_test' || body.app_secret !== LARK_SECRET)
        return answer(200, { code: 10014, msg: `bad ${body.app_secret}` });
      lark.validToken = `t-${++lark.tokensIssued}`;
      return answer(200, { code: 0, tenant_access_token: lark.validToken, expire: 7200 });
    }
    if (pathname !== '/open-apis/im/v1/messages') return answer(404, {});

    const fault = lark.script.shift();
    lark.uuids.push(body.uuid);
    if (fault === 'expire') lark.validToken = '';
    if (request.headers.authorization !== `Bearer ${lark.validToken}`) return answer(400, { code: 99991663 });
    if (fault === 'hang') return;
    if (fault === 'throttle') return answer(429, { code: 99991400 }, { 'x-ogw-ratelimit-reset': '1' });
    if (Array.isArray(fault)) return answer(fault[0], { code: fault[1] });
    const recipient = { open_id: /^ou_/, email: /@/ }[searchParams.get('receive_id_type')];
    if (!recipient?.test(body.receive_id)) return answer(400, { code: 230034 });
    if (body.msg_type !== 'text' || !isText(body.content) || body.uuid?.length > 50)
      return answer(400, { code: 230001 });

    const isRepeat = body.uuid && lark.messages.some(({ uuid }) => uuid === body.uuid);
    if (!isRepeat) lark.messages.push({ uuid: body.uuid, to: body.receive_id, text: JSON.parse(body.content).text });
    // The worst kind of drop: the message is delivered, and the answer is lost.
    if (fault === 'drop') return request.socket.destroy();
    answer(200, { code: 0 });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(lark, {
    url,
    env: {
      LARK_SESSION_NUDGE_ENABLED: 'true',
      LARK_APP_ID: 'cli_test',
      LARK_APP_SECRET: LARK_SECRET,
      LARK_OWNER_OPEN_ID: 'ou_owner',
    },
    close: () => server.close().closeAllConnections(),
  });
}
