import { expect, test } from 'vitest';
import { isPortTaken } from './dashboard';

test.each([
  ['EADDRINUSE', 'darwin', true],
  ['EACCES', 'win32', true],
  ['EACCES', 'linux', false],
  ['EADDRNOTAVAIL', 'win32', false],
])('after %s on %s, another port is tried: %s', (code, platform, isTaken) => {
  expect(isPortTaken(code, platform)).toBe(isTaken);
});
