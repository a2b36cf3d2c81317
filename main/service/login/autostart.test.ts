import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/unit';
import { addLoginFile, DESKTOP_ENTRY, LAUNCH_AGENT, removeLoginFile } from './autostart';

test.each([
  [DESKTOP_ENTRY, '.config/autostart/tidemark.desktop', 'Exec="/opt/R&D 100%% \\\\$x/app" "--hidden"'],
  [
    LAUNCH_AGENT,
    'Library/LaunchAgents/app.tidemark.desktop.plist',
    '<string>/opt/R&amp;D 100% $x/app</string><string>--hidden</string>',
  ],
])('a login item keeps its path as text, and can be removed (%#)', (format, file, expected) => {
  const box = sandbox();
  addLoginFile(box.env, ['/opt/R&D 100% $x/app', '--hidden'], format);
  expect(box.read(box.user, file)).toContain(expected);
  const other = { ...box.env, TIDEMARK_HOME: '~/other' };
  expect(removeLoginFile(other, format)).toBeUndefined();
  expect(removeLoginFile(box.env, format)).toBe(join(box.user, file));
  addLoginFile(other, ['app'], format);
  expect(removeLoginFile(box.env, format)).toBeUndefined();
  removeLoginFile(other, format);
  expect(existsSync(join(box.user, file))).toBe(false);
});
