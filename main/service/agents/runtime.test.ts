import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { IS_WINDOWS } from '../../../testing/sandbox';
import { sandbox } from '../../../testing/unit';
import { launcherScript } from './launcher';
import { findNode } from './runtime';

/** Answers the probe as Node does: with its own path, or with nothing if it is too old. */
function installNode(box, path, { isOld = false } = {}) {
  const file = box.write(join(box.user, path), `#!/bin/sh\necho ${isOld ? '' : '"$0"'}\n`);
  chmodSync(file, 0o700);
  return file;
}

test
  .skipIf(IS_WINDOWS)
  .each([
    '.nvm/versions/node/v*/bin/node',
    '.volta/tools/image/node/*/bin/node',
    'Library/Application Support/fnm/node-versions/v*/installation/bin/node',
  ])('an app that no shell started finds the newest of %s', (pattern) => {
  const box = sandbox();
  const env = { ...box.env, PATH: join(box.user, 'system') };
  installNode(box, 'system/node', { isOld: true });
  expect(findNode(env)).toBeUndefined();
  const [, newest] = ['22.9.0', '22.10.0'].map((version) => installNode(box, pattern.replace('*', version)));
  expect(findNode(env)).toBe(newest);
  const onPath = installNode(box, 'system/node');
  expect(findNode(env)).toBe(onPath);
});

test.each([
  ['darwin', "/o'neil/app", `exec '/o'\\''neil/app' "$@"\n`],
  ['win32', 'C:\\100% 用户\\app.exe', '\r\n"C:\\100%% 用户\\app.exe" %*\r\n'],
])('without Node, the launcher on %s keeps the app’s path as text', (platform, path, expected) => {
  expect(launcherScript(platform, [path])).toContain(expected);
});
