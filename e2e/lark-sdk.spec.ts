// The official SDK is the oracle: the mock must satisfy it, and Tidemark must say on the wire what it says.
import { createRequire } from 'node:module';
import { APP_IDS, LARK_SECRET } from '../testing/lark-mock';
import { BIN } from '../testing/sandbox';
import { startServer } from '../testing/server';
import { expect, test } from './rig/fixtures';
import { program } from './rig/programs';

const [, appId] = APP_IDS;

/** Takes what the mock has been sent, without what differs from one run to the next. */
function takeWire(lark) {
  const frames = lark.line.frames.splice(0);
  const { headers, payload, ...answer } = frames.find(({ method }) => method === 1n);
  const { message_id, trace_id, biz_rt: _, ...fixed } = headers;
  const { code, data } = JSON.parse(payload);
  return {
    requests: lark.requests.splice(0).map((request) => ({ ...request, url: request.url.replace(/om_\d/, '') })),
    ping: frames.find(({ method }) => method === 0n),
    answer: { ...answer, ...fixed, isEchoed: message_id === trace_id, code, data: atob(data) },
  };
}

test('Tidemark connects, sends, answers a press and updates as the official SDK does', async ({ box, lark }) => {
  box.configure({ lark: { base_url: lark.url, buttons: true } });
  const server = await startServer(process.execPath, [BIN, 'serve'], {
    env: { ...box.env, ...lark.env, LARK_APP_ID: appId },
  });
  const body = JSON.stringify({ method: 'nudge.test', input: { channel: 'lark', hasButton: true } });
  await expect.poll(lark.line.count).toBe(1);
  await fetch(`${server.url}api/call`, { method: 'POST', body });
  const sent = { ...lark.messages[0] };
  const { code: _, ...answer } = await lark.press(sent, 'Test this button', { parts: 2 });
  await expect.poll(() => lark.messages[0].updates).toBe(1);
  await server.stop();
  await expect.poll(lark.line.count).toBe(0);
  const ours = takeWire(lark);
  const [{ card: updated }] = lark.messages.splice(0);

  const sdk = createRequire(import.meta.url)(program('lark-sdk', 'node_modules', '@larksuiteoapi', 'node-sdk'));
  const account = { appId, appSecret: LARK_SECRET, domain: lark.url, loggerLevel: sdk.LoggerLevel.error };
  const [client, socket, heard] = [new sdk.Client(account), new sdk.WSClient(account), []];
  const eventDispatcher = new sdk.EventDispatcher(account).register({
    'card.action.trigger': (event) => heard.push(event) && answer,
  });
  try {
    await socket.start({ eventDispatcher });
    await expect.poll(lark.line.count).toBe(1);
    const { data } = await client.im.message.create({
      params: { receive_id_type: 'open_id' },
      data: { receive_id: 'ou_owner', msg_type: 'interactive', content: JSON.stringify(sent.card), uuid: sent.uuid },
    });
    await lark.press(lark.messages[0], 'Test this button', { parts: 2 });
    await client.im.message.patch({ path: data, data: { content: JSON.stringify(updated) } });
  } finally {
    socket.close();
  }
  expect(heard).toMatchObject([
    { operator: { open_id: 'ou_owner' }, action: { value: sent.values['Test this button'] } },
  ]);
  expect(ours).toEqual(takeWire(lark));
});
