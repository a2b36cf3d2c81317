import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCarried } from '../for-model/words';
import { byteLength } from '../format';
import { refOf } from '../recall/pieces';
import { carriageIn, carry, withoutHeld } from './carry';

const wordsOf = (...texts) => texts.map((text) => ({ text, ref: refOf(text) }));
const fates = (words, room) => words.map(carriageIn(carry(words, room)));

test('whatever was said, it stays within both limits, in order, and whole if there is room', () => {
  const line = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('-----', '------', 'ok', '🌊'.repeat(900)));
  const text = fc.array(line, { maxLength: 4 }).map((lines) => lines.join('\n').trim() || 'x');
  const room = fc.record({
    bytes: fc.integer({ min: 1000, max: 20_000 }),
    characters: fc.constantFrom(undefined, 3000),
  });
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 20 }), room, (texts, given) => {
    const carried = carry(wordsOf(...texts), given);
    expect(byteLength(carried)).toBeLessThanOrEqual(given.bytes);
    expect(carried.length).toBeLessThanOrEqual(given.characters ?? given.bytes);
    const { messages, leftOut } = readCarried(carried);
    expect([carried.isWellFormed(), messages.length + leftOut]).toEqual([true, texts.length]);
    expect(readCarried(carry(wordsOf(...texts), { bytes: 1_000_000 })).messages).toEqual(texts);
  });
  fc.assert(property, { seed: 13, numRuns: 150 });
});

test('over the budget, a paste’s middle goes first, then acknowledgements, then the oldest, each leaving a ref', () => {
  const words = wordsOf(
    'a'.repeat(900),
    'OK, go ahead!',
    'use pnpm',
    `Log: ${'x'.repeat(9000)} Why?`,
    '继续',
    'b'.repeat(900),
  );
  const [carried, shortened, left] = ['carried', 'shortened', 'left'];
  expect(fates(words, { bytes: 5000 })).toEqual([carried, carried, carried, shortened, carried, carried]);
  expect(carry(words, { bytes: 5000 })).toMatch(
    new RegExp(`Log: x+\\n\\[Shortened .* ref=${words[3].ref}]\\nx+ Why\\?`),
  );
  expect(fates(words, { bytes: 2800 })).toEqual([left, left, carried, shortened, left, carried]);
  expect(readCarried(carry(words, { bytes: 2800 })).refs).toEqual([0, 1, 4].map((index) => words[index].ref));
  expect(carry(words, { bytes: 0 })).toBe('');
});

test('a hook’s cap counts characters, so Chinese gets as much room as English', () => {
  expect(fates(wordsOf('字'.repeat(9000)), { bytes: 40_000, characters: 10_000 })).toEqual(['carried']);
});

test('of two messages that are the same, the context holds the later', () => {
  const words = wordsOf('yes', 'Use oak.', 'yes');
  expect(withoutHeld(words, [refOf('yes'), refOf('never said')])).toEqual(words.slice(0, 2));
});
