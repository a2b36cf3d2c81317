import { expect, test } from 'vitest';
import { findPin } from './pin';
import { parsePinRequest } from './pin-request';

const add = (text, isForProject = false) => ({ action: 'add', text, isForProject });
const remove = (text, isForProject = false) => ({ action: 'remove', text, isForProject });

test.each([
  ...['', ' ', 'List', '--list', '--project', '--'].map((typed) => [typed, { action: 'list' }]),
  ...['--help', '-h', 'help', '--project --HELP me'].map((typed) => [typed, { action: 'help' }]),
  ...['--project Use pnpm', '--PROJECT\r\nUse pnpm', '—project Use pnpm', 'Use pnpm --project'].map((typed) => [
    typed,
    add('Use pnpm', true),
  ]),
  ...['--remove 2', '2 --remove', 'remove 2', '--remove -- 2'].map((typed) => [typed, remove('2')]),
  ['--remove --project Use pnpm', remove('Use pnpm', true)],
  ...['--projcet', '--project-wide', '--project=x', '-r'].map((flag) => [`${flag} text`, { action: 'mistyped', flag }]),
  ...[
    'Never push --force',
    'Pass --project to tsc',
    '- a bullet',
    '-5 is the floor',
    'remove dead code',
    'list prices in cents',
    '--- a rule',
  ].map((text) => [text, add(text)]),
  ['-- --force is banned', add('--force is banned')],
  ['-- help', add('help')],
  ['--project -- Run tsc with --project', add('Run tsc with --project', true)],
])('%j', (typed, request) => expect(parsePinRequest(typed)).toEqual(request));

test('a pin is found by its number or its whole text, and a part only brings a suggestion', () => {
  const pins = [{ text: 'Use pnpm.' }, { text: 'Use pnpm for CI', sessionId: 'a' }, { text: '1' }];
  expect(['2', 'use  PNPM', '“Use pnpm.”', '1'].map((typed) => pins.indexOf(findPin(pins, typed)))).toEqual([
    1, 0, 0, 2,
  ]);
  expect(() => findPin(pins, 'for ci')).toThrow('give its number:\n  2. Use pnpm for CI');
  expect(() => findPin(pins, 'Use pnpm for CI', ({ sessionId }) => !sessionId)).toThrow('give its number');
  for (const typed of ['0', '4', 'yarn']) expect(() => findPin(pins, typed)).toThrow('no such pin');
  expect(() => findPin(pins, ' ')).toThrow('Say which pin');
});
