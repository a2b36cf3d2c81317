import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/unit';
import { setAutostartEntry, setLaunchAgent } from './autostart';

test.each([
  [setAutostartEntry, '.config/autostart/tidemark.desktop', 'Exec="/opt/R&D 100%% \\\\$x/app" "--hidden"'],
  [
    setLaunchAgent,
    'Library/LaunchAgents/app.tidemark.desktop.plist',
    '<string>/opt/R&amp;D 100% $x/app</string><string>--hidden</string>',
  ],
])('a login item keeps its path as text, and can be removed (%#)', (set, file, expected) => {
  const box = sandbox();
  set(box.env, ['/opt/R&D 100% $x/app', '--hidden']);
  expect(box.read(box.user, file)).toContain(expected);
  set(box.env, undefined);
  expect(existsSync(join(box.user, file))).toBe(false);
});
