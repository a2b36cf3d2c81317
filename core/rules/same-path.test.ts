import { expect, test } from 'vitest';
import { isSamePath } from './same-path';

test.each([
  ['win32', 'c:/Users/me/shop', 'C:\\users\\me\\Shop', true],
  ['win32', 'C:\\shop', 'D:\\shop', false],
  ['linux', '/shop', '/shop', true],
  ['linux', '/shop', '/Shop', false],
  ['linux', '/a/b', '/a\\b', false],
])('on %s, %s and %s are the same: %s', (platform, one, other, isSame) => {
  expect(isSamePath(one, other, platform)).toBe(isSame);
});
