import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../testing/sandbox';
import { APP_ID } from '../service/channels/notifier';
import { isTemporaryPlace, notifierOrder, searchPath } from './platform';

test.each([
  ['/Volumes/Tidemark 0.2.0-arm64', true],
  ['/private/var/folders/zz/x/T/AppTranslocation/0A1B/d', true],
  ['/Applications', false],
  ['/Users/me/Applications', false],
  ['/Volumes/External', false],
  ['/Volumes/Tidemark work/Applications', false],
])('an app in %s is in a temporary place: %s', (folder, expected) => {
  const execPath = `${folder}/Tidemark.app/Contents/MacOS/Tidemark`;
  expect(isTemporaryPlace('darwin', execPath)).toBe(expected);
  expect(isTemporaryPlace('linux', execPath)).toBe(false);
});

test('on macOS the package managers’ folders follow the user’s own, once', () => {
  expect(searchPath('darwin', '/usr/local/bin:/usr/bin')).toBe(
    '/usr/local/bin:/usr/bin:/opt/homebrew/bin:/opt/local/bin',
  );
  expect(searchPath('darwin', '')).toBe('/opt/homebrew/bin:/usr/local/bin:/opt/local/bin');
  expect(searchPath('win32', 'C:\\a;C:\\b')).toBe('C:\\a;C:\\b');
});

test('only a Windows package tries Electron’s notifications first, and there only a package tries them', () => {
  expect(notifierOrder('darwin', true)).toEqual(['system', 'electron']);
  expect(notifierOrder('win32', true)).toEqual(['electron', 'system']);
  expect(notifierOrder('win32', false)).toEqual(['system']);
});

test('the package has the app’s own id, and asks macOS for alerts', () => {
  expect(parse(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8'))).toMatchObject({
    appId: APP_ID,
    mac: { extendInfo: { NSUserNotificationAlertStyle: 'alert' } },
  });
});
