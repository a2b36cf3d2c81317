import { expect, test } from 'vitest';
import { isNamedBy, shortId } from './id';

const [RANDOM, TIMED, NEXT] = [
  '8baa3968-e35d-4651-a9b8-c766c7e22f56',
  '01a2ae18-29ec-7f81-b30c-166f7d8d7da5',
  '01a2ae18-2a01-7ca0-bf06-f5390d9d48cb',
];

test('a short id tells apart sessions that started together', () => {
  expect([RANDOM, TIMED, NEXT, 'a'].map(shortId)).toEqual(['8baa3968', '7d8d7da5', '0d9d48cb', 'a']);
  expect(shortId('ses_d51e6e45dffebwn65IxJDU5q5A')).toBe('xJDU5q5A');
});

test.each([
  ['7D8D7DA5', true],
  ['01a2ae18', true],
  [TIMED, true],
  ['29ec', false],
  ['', false],
])('%s names a session: %s', (typed, isNamed) => {
  expect(isNamedBy(TIMED, typed)).toBe(isNamed);
});
