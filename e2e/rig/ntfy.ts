// The real ntfy server, on loopback, and what its app would do.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { program } from './programs';

const SERVER = 'http://127.0.0.1:2586';
export const TOPIC = 'unguessable-name';

export function ntfyServer(box) {
  const binary = program('ntfy', 'bin', 'ntfy');
  const env = {
    NTFY_CONFIG_FILE: box.write(join(box.root, 'ntfy.yml'), ''),
    NTFY_LISTEN_HTTP: new URL(SERVER).host,
    NTFY_CACHE_FILE: join(box.root, 'ntfy-cache.db'),
    NTFY_AUTH_FILE: join(box.root, 'ntfy-auth.db'),
    NTFY_VISITOR_REQUEST_LIMIT_EXEMPT_HOSTS: '127.0.0.1',
  };
  const run = (...args) =>
    execFileSync(binary, args, { env: { ...env, NTFY_PASSWORD: 'password' }, stdio: 'pipe', encoding: 'utf8' });
  const isUp = () => fetch(`${SERVER}/v1/health`).then(({ ok }) => ok, String);
  let child = null;
  const ntfy = {
    url: `${SERVER}/${TOPIC}`,
    run,
    async start(more = {}) {
      child = spawn(binary, ['serve'], { env: Object.assign(env, more), stdio: 'ignore' });
      await expect.poll(isUp, { intervals: [100] }).toBe(true);
    },
    /** Shuts out all but one user, and gives their token. */
    async startPrivate() {
      await ntfy.start({ NTFY_AUTH_DEFAULT_ACCESS: 'deny-all' });
      run('user', 'add', 'owner');
      run('access', 'owner', `${TOPIC}*`, 'read-write');
      ntfy.token = /tk_\w+/.exec(run('token', 'add', 'owner'))[0];
      return ntfy.token;
    },
    async stop() {
      if (child?.kill('SIGKILL')) await once(child, 'exit');
    },
    /** Oldest first, each as its latest update has left it. */
    async shown() {
      const headers = ntfy.token ? { authorization: `Bearer ${ntfy.token}` } : {};
      const lines = await (await fetch(`${ntfy.url}/json?poll=1`, { headers })).text();
      const messages = lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
      return [...new Map(messages.map((message) => [message.sequence_id ?? message.id, message])).values()];
    },
    async press({ actions }, label) {
      const { url, method = 'POST', headers, body } = actions.find((action) => action.label === label);
      expect((await fetch(url, { method, headers, body })).status).toBe(200);
    },
  };
  return ntfy;
}
