import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entry, memory } from '../../../testing/memory';
import { killAt } from '../../../testing/sandbox';
import { joinBlocks } from '../../rules/memory/blocks';
import { TIERS } from '../../rules/memory/sections';

test('roll-over loses and repeats no entry, wherever it is killed', () => {
  const { box, path, read } = memory();
  const entries = fc.array(fc.tuple(fc.constantFrom(...TIERS), fc.nat(9), fc.constantFrom('open', 'ended')), {
    minLength: 4,
    maxLength: 20,
  });
  let kills = 0;
  fc.assert(
    fc.property(entries, fc.integer({ min: 1, max: 40 }), (placed, step) => {
      const lines = placed.map(([tier, age, session], index) => ({ tier, text: entry(age, session, `条目 ${index}`) }));
      for (const tier of TIERS) box.write(path(tier), joinBlocks(lines.filter((line) => line.tier === tier)));
      const copies = () => lines.map(({ text }) => TIERS.map(read).join('').split(text).length - 1);
      if (box.worker(killAt(step)).status !== 0) kills++;
      expect(copies()).not.toContain(0);
      box.worker();
      expect(copies()).toEqual(lines.map(() => 1));
    }),
    { numRuns: 40 },
  );
  expect(kills).toBeGreaterThan(15);
});
