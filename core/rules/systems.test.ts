import { expect, test } from 'vitest';
import { agesIn, homeVariable, isFileBusy } from './systems';

test('HOME counts everywhere but on Windows, and USERPROFILE only there', () => {
  const env = { HOME: '/home', USERPROFILE: 'C:\\profile' };
  expect(['linux', 'darwin', 'win32'].map((platform) => homeVariable(env, platform))).toEqual([
    '/home',
    '/home',
    'C:\\profile',
  ]);
});

test('only on Windows is a refusal worth waiting out', () => {
  expect(isFileBusy('EPERM', 'win32')).toBe(true);
  expect(isFileBusy('ENOENT', 'win32')).toBe(false);
  expect(isFileBusy('EPERM', 'darwin')).toBe(false);
});

test('ages are read as ps and PowerShell print them, and nothing else is', () => {
  const printed = '    7       01:05\n  812 2-03:00:10\n4000 90\r\nps: process id too large: 5 5\n';
  expect([...agesIn(printed)]).toEqual([
    [7, 65_000],
    [812, 183_610_000],
    [4000, 90_000],
  ]);
});
