import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { Failed } from '../../../../core/rules/failures/failed';

/** What the usual variables say for that address. The libraries are loaded only behind a proxy. */
export async function proxyAgentFor({ href, protocol }: URL): Promise<Agent | undefined> {
  // The library gives a proxy that has no scheme the address's own. People mean http.
  const named = getProxyForUrl(href.replace(/^ws/, 'http'));
  if (!named) return undefined;
  const isBare = !Object.values(process.env).includes(named);
  const proxy = URL.parse(isBare ? named.replace(/^https/, 'http') : named);
  if (proxy?.protocol.startsWith('socks')) return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy);
  if (!proxy?.protocol.startsWith('http')) throw new Failed({ code: 'proxy-invalid' });
  if (protocol === 'http:') return new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
  return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
}
