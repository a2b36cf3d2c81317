// The long connection of the Lark mock, with a codec of its own. e2e/lark-sdk.spec.ts holds it to the official SDK.
import { randomUUID } from 'node:crypto';
import { WebSocketServer } from 'ws';

/** Over 32 bits, and under the 53 past which the SDK rounds it. */
const LOG_ID = 0x1234_5678_9abcn;

const varint = (n) => (n < 128n ? [Number(n)] : [Number(n % 128n) + 128, ...varint(n / 128n)]);
const number = (field, n) => Buffer.from([field * 8, ...varint(BigInt(n))]);
const bytes = (field, value) =>
  Buffer.concat([Buffer.from([field * 8 + 2, ...varint(BigInt(Buffer.byteLength(value)))]), Buffer.from(value)]);

const encode = ({ method, headers, payload }) =>
  Buffer.concat([
    number(1, 7),
    number(2, LOG_ID),
    number(3, 33),
    number(4, method),
    ...Object.entries(headers).map(([key, value]) => bytes(5, Buffer.concat([bytes(1, key), bytes(2, String(value))]))),
    bytes(8, payload),
    bytes(9, 'log-id'),
  ]);

function fieldsOf(buffer) {
  let at = 0;
  const next = () => (buffer[at] < 128 ? BigInt(buffer[at++]) : BigInt(buffer[at++] - 128) + 128n * next());
  const fields = [];
  while (at < buffer.length) {
    const [tag, n] = [Number(next()), next()];
    fields.push([tag >> 3, tag & 7 ? buffer.subarray(at, at + Number(n)) : n]);
    if (tag & 7) at += Number(n);
  }
  return fields;
}

function decode(buffer) {
  const fields = fieldsOf(buffer);
  const { 1: seqId, 2: logId, 3: service, 4: method, 8: payload = '', 9: logIdNew = '' } = Object.fromEntries(fields);
  const pairs = fields.filter(([id]) => id === 5).map(([, header]) => fieldsOf(header).map(([, text]) => String(text)));
  const headers = Object.fromEntries(pairs);
  return { seqId, logId, service, method, headers, payload: String(payload), logIdNew: String(logIdNew) };
}

export function longConnection(server) {
  const config = { PingInterval: 1, ReconnectCount: -1, ReconnectInterval: 1, ReconnectNonce: 0 };
  const [tickets, waiting] = [new Set(), new Map()];
  const verifyClient = ({ req }) => tickets.delete(new URL(req.url, 'ws://mock').searchParams.get('ticket'));
  const sockets = new WebSocketServer({ server, verifyClient });
  const line = {
    frames: [],
    /** It neither answers nor closes, as after sleep. */
    isDeaf: false,
    opened: 0,
    count: () => sockets.clients.size,
    drop() {
      for (const socket of sockets.clients) socket.terminate();
    },
    endpoint() {
      const ticket = randomUUID();
      tickets.add(ticket);
      const URL = `ws://127.0.0.1:${server.address().port}/ws?ticket=${ticket}&device_id=1&service_id=33`;
      return { URL, ClientConfig: config };
    },
    /** Tells the `nth` connection, in `parts` frames, the last one first. Lark waits three seconds for the answer. */
    push(type, event, { nth = 0, parts = 1 } = {}) {
      const [socket, id] = [[...sockets.clients][nth], randomUUID()];
      if (!socket) return Promise.resolve({ failure: 'offline' });
      const whole = Buffer.from(JSON.stringify({ schema: '2.0', header: { event_id: id, event_type: type }, event }));
      const size = Math.ceil(whole.length / parts);
      for (let seq = parts - 1; seq >= 0; seq--) {
        const headers = { type: 'event', message_id: id, trace_id: id, sum: parts, seq };
        socket.send(encode({ method: 1, headers, payload: whole.subarray(seq * size, (seq + 1) * size) }));
      }
      return new Promise((resolve) => {
        const timer = setTimeout(resolve, 3000, { failure: 'timeout' });
        waiting.set(id, ({ code, data }) => {
          clearTimeout(timer);
          resolve({ code, ...(data && JSON.parse(Buffer.from(data, 'base64'))) });
        });
      });
    },
  };
  sockets.on('connection', (socket) => {
    line.opened++;
    socket.on('error', () => {});
    socket.on('message', (buffer) => {
      const frame = decode(buffer);
      line.frames.push(frame);
      if (line.isDeaf) return;
      if (frame.headers.type === 'ping')
        socket.send(encode({ method: 0, headers: { type: 'pong' }, payload: JSON.stringify(config) }));
      else if (frame.logId === LOG_ID) waiting.get(frame.headers.message_id)?.(JSON.parse(frame.payload));
    });
  });
  return line;
}
