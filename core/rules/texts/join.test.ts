import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinTexts } from './join';

test('an edit at the top and a line added at the end both stay in place', () => {
  expect(joinTexts('# Plan\n\n- one\n- two\n- theirs', '# Plan\n\nMine\n- one\n- two\n')).toBe(
    '# Plan\n\nMine\n- one\n- two\n- theirs\n',
  );
});

test('every line of both is there, in its order', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'ab', '记', '- c', '', '```'), { maxLength: 12 });
  const textOf = (some) => some.map((line) => `${line}\n`).join('');
  const countInOrder = (some, all) => all.reduce((found, line) => found + Number(line === some[found]), 0);
  fc.assert(
    fc.property(lines, lines, (theirs, mine) => {
      const joined = joinTexts(textOf(theirs), textOf(mine)).split('\n').slice(0, -1);
      expect([countInOrder(theirs, joined), countInOrder(mine, joined)]).toEqual([theirs.length, mine.length]);
      expect(joinTexts(textOf(mine), textOf(mine))).toBe(textOf(mine));
    }),
    { seed: 1, numRuns: 500 },
  );
});
