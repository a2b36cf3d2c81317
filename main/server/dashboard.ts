// The dashboard over HTTP, for this machine only.

import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Snapshot } from '../../core/rules/api/snapshot';
import { Failed } from '../../core/rules/failures/failed';
import { MAX_TEXT_BYTES } from '../../core/rules/texts/kept';
import { MINUTE } from '../../core/rules/time';
import { asObject, errorCode } from '../../core/rules/values';
import type { Service } from '../service/service';
import { readPage, SECURITY_HEADERS } from './pages';
import { wordedReply, wordedSnapshot } from './sentences';

const USUAL_PORT = 7436;
// JSON can take six bytes to write one, and a call may carry a whole memory file.
const MAX_BODY_BYTES = 6 * MAX_TEXT_BYTES + 4096;
// With Node's 5 s, a caller that was busy for that long sends its next call into a closing socket.
const KEEP_ALIVE = 2 * MINUTE;
// Any port, because an SSH tunnel may end on another.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function refuse(response: ServerResponse, status: number, reason: string): void {
  response
    .writeHead(status, { ...SECURITY_HEADERS, 'content-type': 'text/plain; charset=utf-8', connection: 'close' })
    .end(`${reason}\n`);
}

function streamSnapshots(service: Service, response: ServerResponse): void {
  response.writeHead(200, { ...SECURITY_HEADERS, 'content-type': 'text/event-stream' });
  // A page that has stopped reading gets the latest snapshot when it resumes, not a backlog.
  const send = (snapshot: Snapshot): unknown =>
    response.writableNeedDrain || response.write(`data: ${JSON.stringify({ snapshot: wordedSnapshot(snapshot) })}\n\n`);
  let isBehind = false;
  const unsubscribe = service.subscribe((snapshot) => {
    isBehind = response.writableNeedDrain;
    send(snapshot);
  });
  response.on('close', unsubscribe).on('drain', () => {
    if (isBehind) send(service.snapshot());
    isBehind = false;
  });
  send(service.snapshot());
}

async function answerCall(service: Service, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
    return refuse(response, 413, 'A call needs a length of at most 96 MiB.');
  const body = await json(request).catch(() => undefined);
  if (body === undefined) return refuse(response, 400, 'A call must be JSON.');
  const { method, input } = asObject(body);
  const reply = wordedReply(method, await service.call(method, input));
  response.writeHead(200, { ...SECURITY_HEADERS, 'content-type': 'application/json' }).end(JSON.stringify(reply));
}

export class Dashboard {
  private readonly server: Server = createServer({ keepAliveTimeout: KEEP_ALIVE });
  // In the path, not a cookie: browsers share cookies among all ports of a host.
  private readonly token = randomBytes(24).toString('base64url');

  /** Without a port it takes the usual one, or any that is free. Returns the dashboard's address. */
  async listen(port?: number): Promise<string> {
    try {
      await once(this.server.listen(port ?? USUAL_PORT, '127.0.0.1'), 'listening');
    } catch (error) {
      if (errorCode(error) !== 'EADDRINUSE') throw error;
      if (port === undefined) return this.listen(0);
      throw new Failed({ code: 'port-in-use', port });
    }
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${this.token}/`;
  }

  serve(service: Service, outDir: string): void {
    this.server.on('request', (request, response) => {
      this.route(service, outDir, request, response).catch(() => response.destroy());
    });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async route(
    service: Service,
    outDir: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { host = '', origin = `http://${host}` } = request.headers;
    if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}`)
      return refuse(response, 403, 'Only pages on this machine may ask.');
    const [, token = '', path] = /^\/([^/?]*)(\/[^?]*)?/.exec(request.url ?? '') ?? [];
    const [given, expected] = [Buffer.from(token), Buffer.from(this.token)];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return refuse(response, 403, 'This address has the wrong token. "tidemark status" prints the current one.');
    }

    if (!path) return void response.writeHead(308, { location: `/${this.token}/` }).end();
    if (request.method === 'POST' && path === '/api/call') return answerCall(service, request, response);
    if (request.method === 'GET' && path === '/api/events') return streamSnapshots(service, response);
    const page = request.method === 'GET' && (await readPage(outDir, path));
    if (page) response.writeHead(200, page.headers).end(page.body);
    else refuse(response, 404, 'There is no such page.');
  }
}
