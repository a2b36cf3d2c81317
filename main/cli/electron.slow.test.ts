// Electron's real installer, against a mirror and a proxy on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from '../../testing/sandbox';
import { startServer } from '../../testing/server';
import { sandbox } from '../../testing/unit';

async function refusingServer() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  }).on('connect', (request, socket) => {
    asked.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, host: `127.0.0.1:${server.address().port}` };
}

async function failedDownload(mirror, variables = {}) {
  const box = sandbox();
  const missing = { DISPLAY: ':4242', ELECTRON_OVERRIDE_DIST_PATH: join(box.root, 'none') };
  const env = { ...box.env, ...missing, ELECTRON_MIRROR: `http://${mirror.host}/`, ...variables };
  const { output, stop } = await startServer(process.execPath, [BIN], { env });
  await expect.poll(output, { timeout: 40_000 }).toContain('ELECTRON_MIRROR').finally(stop);
  return output();
}

test('a download that fails says why, and the dashboard is served', async () => {
  const mirror = await refusingServer();
  expect(await failedDownload(mirror)).toMatch(/download failed: HTTPError: Response code 404/);
});

test.each([
  ['HTTPS_PROXY', 'http://'],
  ['http_proxy', ''],
  ['npm_config_https_proxy', 'http://'],
])('the download goes through the proxy in %s', async (variable, scheme) => {
  const [mirror, proxy] = [await refusingServer(), await refusingServer()];
  await failedDownload(mirror, { [variable]: scheme + proxy.host });
  expect(proxy.asked[0]).toContain(mirror.host);
  expect(mirror.asked).toEqual([]);
});
