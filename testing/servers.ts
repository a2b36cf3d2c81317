// Small loopback servers that note what they are sent.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';

/** Gives `own` the server's `url`, and a `close` that also drops its connections. */
export async function onLoopback(server, own, scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return Object.assign(own, { url: `${scheme}://127.0.0.1:${server.address().port}`, close });
}

/** `answer` is also given the body. A request that its client gave up halfway, as at Esc, was never made. */
export const createMock = (answer) =>
  createServer((request, response) =>
    text(request).then(
      (raw) => answer(request, response, raw),
      () => response.destroy(),
    ),
  );

/** Answers as a Slack incoming webhook does. `script` holds a status, with headers, or 'hang' for each next request. */
export function startWebhook() {
  const own = { script: [], calls: [] };
  const server = createMock((request, response, raw) => {
    const body = JSON.parse(raw);
    own.calls.push({ path: request.url, headers: request.headers, body });
    const [status, headers] = [own.script.shift() ?? 200].flat();
    const isValid = request.method === 'POST' && request.headers['content-type'].startsWith('application/json');
    if (!isValid || !body.text) response.writeHead(400).end('no_text');
    else if (status !== 'hang') response.writeHead(status, headers).end(status === 200 ? 'ok' : request.url);
  });
  return onLoopback(server, own);
}

function tunnel(socket, port, greeting) {
  const far = connect(port, '127.0.0.1', () => socket.write(greeting, () => far.pipe(socket).pipe(far)));
  far.on('error', () => socket.destroy());
  socket.on('close', () => far.destroy());
}

/** It leads to loopback and nowhere else. */
export function startProxy() {
  const own = { seen: [] };
  const isAllowed = ({ method, url, headers }, { hostname }) => {
    own.seen.push({ method, url, authorization: headers['proxy-authorization'] });
    return hostname === '127.0.0.1';
  };
  const server = createServer((request, response) => {
    const { url, method, headers } = request;
    if (!isAllowed(request, new URL(url))) return response.writeHead(403).end();
    const far = forward(url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(far.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    const target = new URL(`tcp://${request.url}`);
    if (isAllowed(request, target)) tunnel(socket, target.port, 'HTTP/1.1 200 OK\r\n\r\n');
    else socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  return onLoopback(server, own);
}

/** SOCKS 5, to loopback alone. */
export function startSocksProxy() {
  const own = { ports: [] };
  const server = createTcpServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', (asked) => {
        own.ports.push(asked.readUInt16BE(asked.length - 2));
        tunnel(socket, own.ports.at(-1), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    }),
  );
  return onLoopback(server, own, 'socks5');
}
