import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, IS_WINDOWS } from '../../testing/sandbox';
import { startServer } from '../../testing/server';
import { sandbox } from '../../testing/unit';

async function serve(args = ['serve', '--port', '0'], env = {}) {
  const box = sandbox();
  const server = await startServer(process.execPath, [BIN, ...args], { env: { ...box.env, ...env } });
  onTestFinished(server.stop);
  return { box, ...server };
}

async function statusOf(url, headers = {}, body = undefined) {
  const [response] = await once(request(url, { headers, method: body ? 'POST' : 'GET' }).end(body), 'response');
  response.destroy();
  return response.statusCode;
}

test('only this machine’s pages, with the token, are answered', async () => {
  const { url } = await serve();
  const call = JSON.stringify({ method: 'snapshot' });
  expect(await statusOf(url)).toBe(200);
  expect(await statusOf(`${url}api/call`, { origin: new URL(url).origin }, call)).toBe(200);
  expect(await statusOf(new URL('/', url))).toBe(403);
  expect(await statusOf(new URL(`/${'x'.repeat(32)}/api/events`, url))).toBe(403);
  expect(await statusOf(url, { host: 'rebound.example' })).toBe(403);
  expect(await statusOf(`${url}api/call`, { origin: 'http://other.example' }, call)).toBe(403);
  expect(await statusOf(`${url}assets/..%2f..%2fmain%2fcli.cjs`)).toBe(404);
  expect(await statusOf(`${url}api/call`, {}, '{')).toBe(400);
});

test.runIf(process.platform === 'linux').each([[['serve', '--port', '0']], [['open']], [['demo']]])(
  'with --json, %j prints its address and nothing else',
  async (args) => {
    const { url, stdout } = await serve([...args, '--json']);
    expect(JSON.parse(stdout())).toEqual({ url });
  },
);

test.skipIf(IS_WINDOWS)('a second one offers the first one’s dashboard, and a signal stops it cleanly', async () => {
  const { box, url, stop } = await serve();
  expect(box.cli(['serve'])).toMatchObject({ status: 1, stderr: expect.stringContaining(url) });
  expect(box.cli(['status']).stdout).toContain(url);
  expect(await stop()).toBe(0);
  expect(existsSync(join(box.home, 'service.json'))).toBe(false);
});

test.runIf(process.platform === 'linux').each([
  [
    'fails',
    (_, response) => response.writeHead(404).end(),
    /^Electron(’s download failed: .*404| is still downloading)/,
  ],
  ['hangs', () => {}, /Electron is still downloading/],
])('when Electron’s download %s, it says so and serves', async (_, mirror, line) => {
  const server = createServer(mirror);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const env = {
    DISPLAY: ':999',
    ELECTRON_OVERRIDE_DIST_PATH: sandbox().root,
    ELECTRON_MIRROR: `http://127.0.0.1:${server.address().port}/`,
  };
  const { url, output } = await serve([], env);
  expect(output()).toMatch(line);
  expect(output()).toContain(`\nTidemark is serving at ${url}\n`);
});

test('the address outlives a restart, also on a port that was not the usual one, until its token is replaced', async () => {
  const box = sandbox();
  const start = async (...flags) => {
    const server = await startServer(process.execPath, [BIN, 'serve', ...flags], { env: box.env });
    onTestFinished(server.stop);
    return server;
  };
  // Takes the usual port, if nothing has.
  await serve(['serve']);
  const first = await start();
  await first.stop();
  const second = await start();
  expect(second.url).toBe(first.url);

  const [stream] = await once(request(`${first.url}api/events`).end(), 'response');
  const cutOff = once(stream.resume(), 'error');
  const { url } = box.json('serve', '--new-token');
  await cutOff;
  expect([await statusOf(first.url), await statusOf(url)]).toEqual([403, 200]);
  expect(box.cli(['status']).stdout).toContain(url);
  await second.stop();
  const third = await start('--new-token');
  expect([await statusOf(url), await statusOf(third.url)]).toEqual([403, 200]);
});
