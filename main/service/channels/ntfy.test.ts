// What the real ntfy server cannot be made to do. The rest is in the end-to-end tests.
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { onLoopback } from '../../../testing/servers';
import { running, sandbox, startService } from '../../../testing/unit';
import { becomes, eventually } from '../../../testing/waiting';
import { POLICY } from './net/retry';

/** It leaves each stream to the test, and answers whatever is published with `status`. */
async function subscribed(answer = (_stream) => {}) {
  const own = { streams: [], status: 200 };
  const server = createServer((request, response) => {
    if (request.method !== 'GET') return response.writeHead(own.status).end();
    own.streams.push(response);
    answer(response);
  });
  await running(onLoopback(server, own));
  const box = sandbox();
  box.configure({ ntfy: { url: `${own.url}/topic` } });
  own.say = (event) => own.streams.at(-1).write(`${JSON.stringify(event)}\n`);
  return Object.assign(own, { box }, await startService(box));
}

test.each([
  ['says nothing', () => {}],
  ['holds back all but its headers', (stream) => stream.flushHeaders()],
])('a server that takes the connection and %s is tried again', async (_, answer) => {
  const usual = { ...POLICY };
  onTestFinished(() => void Object.assign(POLICY, usual));
  POLICY.timeoutMs = 200;
  const { streams, service } = await subscribed(answer);
  await eventually(() => expect(streams.length).toBeGreaterThan(1));
  expect(service.snapshot().buttons.ntfy).toMatchObject({ isConnected: false, failure: { code: 'unreachable' } });
});

test('a refusal that cannot be published is logged as ntfy’s, and raises no alarm', async () => {
  const own = await subscribed();
  await becomes(() => [own.streams.length], [1]);
  own.status = 403;
  own.say({ event: 'open' });
  own.say({ event: 'message', id: 'a', message: 'stray' });
  const log = () => own.box.read(own.box.home, 'logs', 'service.log');
  await eventually(() => expect(log()).toContain('The ntfy message could not be sent'));
  expect(own.problems()).toBe('');
});
