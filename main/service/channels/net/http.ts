// Requests for every channel. Node's fetch cannot use a proxy. No redirect is followed, which would take a secret elsewhere.
import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { Failed } from '../../../../core/rules/failures/failed';
import { SECOND } from '../../../../core/rules/time';
import { asCount, errorCode } from '../../../../core/rules/values';
import { proxyAgentFor } from './proxy';

export interface Call {
  method?: 'GET' | 'POST' | 'PATCH';
  headers?: Record<string, string>;
  json?: unknown;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** An error's own message may quote the address. */
export function unreachable(error: unknown, isProxied = false): Failed {
  const errno = errorCode(error);
  return new Failed({ code: 'unreachable', errno: errno === 'ABORT_ERR' ? undefined : errno, isProxied });
}

export const bearer = (token: string | undefined): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

/** Gives `read` the response, for as long as it takes or until `signal` ends it. */
export async function exchange<Result>(
  address: string | URL,
  { json, method = json === undefined ? 'GET' : 'POST', headers }: Call,
  signal: AbortSignal,
  read: (response: IncomingMessage) => Promise<Result>,
): Promise<Result> {
  const url = URL.parse(String(address));
  if (!url) throw new Failed({ code: 'address-missing' });
  const agent = await proxyAgentFor(url);
  const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const type = json === undefined ? {} : { 'content-type': 'application/json; charset=utf-8' };
  try {
    const sent = request(url, { method, headers: { 'user-agent': 'Tidemark', ...type, ...headers }, agent, signal });
    // One that comes after the response has begun reaches its reader.
    sent.on('error', () => {}).end(JSON.stringify(json));
    // A proxy that says nothing holds back even the request's own error.
    const [response] = await once(sent, 'response', { signal });
    return await read(response).finally(() => response.complete || sent.destroy());
  } catch (error) {
    throw error instanceof Failed ? error : unreachable(signal.aborted ? undefined : error, agent !== undefined);
  }
}

export const request = (url: string | URL, call: Call, timeoutMs: number): Promise<Reply> =>
  exchange(url, call, AbortSignal.timeout(timeoutMs), async (response) => ({
    status: response.statusCode ?? 0,
    headers: response.headers,
    body: await text(response),
  }));

export const secondsIn = (header: unknown): number | undefined => (asCount(Number(header)) ?? 0) * SECOND || undefined;

export function assertAccepted({ status, headers }: Omit<Reply, 'body'>): void {
  if (status < 200 || status >= 300)
    throw new Failed({ code: 'http-refused', status, retryAfterMs: secondsIn(headers['retry-after']) });
}
