import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { killAt } from '../../../testing/sandbox';
import { sandbox } from '../../../testing/unit';
import { joinBlocks, splitBlocks } from '../../rules/memory/blocks';
import { TIERS } from '../../rules/memory/sections';
import { DAY, localDate } from '../../rules/time';
import { EditConflict, readDocument, saveDocument } from '../files/document';

const entry = (daysAgo, session, words) => `- ${localDate(Date.now() - daysAgo * DAY)} 09:00 [${session}] ${words}\n`;

function memory() {
  const box = sandbox();
  box.hook('SessionStart', 'open', { source: 'startup' });
  const { dir } = box.json('memory');
  const path = (tier) => join(dir, `${tier}.md`);
  return { box, path, read: (tier) => (existsSync(path(tier)) ? box.read(path(tier)) : '') };
}

test('entries move on when their session, day or week ends, and undated text stays in the file’s own style', () => {
  const { box, path, read } = memory();
  const entries = [
    entry(0, 'open', 'a'),
    `${entry(0, 'ended', 'b')}  more\n`,
    entry(1, 'ended', 'c'),
    entry(7, 'ended', 'd'),
  ];
  const asWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  box.write(path('now'), asWindows(`My own words\n${entries.join('')}`));
  box.worker();
  expect(TIERS.map(read)).toEqual([asWindows(`My own words\n${entries[0]}`), ...entries.slice(1)]);
});

test('a tier that outgrows its share gives up its oldest entries', () => {
  const { box, path, read } = memory();
  const entries = [2, 3, 1].map((age) => entry(age, 'ended', 'x'.repeat(1200)));
  box.write(path('recent'), entries.join(''));
  box.worker();
  expect([read('recent'), read('archive')]).toEqual([entries[0] + entries[2], entries[1]]);
});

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

test.each([
  '## 2020-01-01 Billing\n### Decisions\n#412 is the cause\n\nUse Stripe\n',
  '- 2020-01-01 Run this:\n```\n- 2020-01-02 not an entry\n\nmake\n```\n',
])('%j moves as one entry', (text) => {
  expect(splitBlocks(`${text}## Mine\n`)).toEqual([{ text, date: '2020-01-01' }, { text: '## Mine\n' }]);
});

test('a label or a link after a date is not a session', () => {
  expect(splitBlocks('- 2020-01-01 [WIP] a\n- 2020-01-01 09:00 [PR-1](url)\n').map(({ session }) => session)).toEqual([
    undefined,
    undefined,
  ]);
});

test('blocks are the whole text', () => {
  const line = fc.constantFrom('- 2026-01-01 a', '## 2026-01-02', '# Title', '  more', '', '```', 'prose', '- item');
  fc.assert(fc.property(fc.array(line), (lines) => joinBlocks(splitBlocks(lines.join('\n'))) === lines.join('\n')));
});

test('a file that was edited meanwhile is not replaced', () => {
  const box = sandbox();
  const path = box.write(join(box.root, 'now.md'), 'old');
  const { revision } = readDocument(path);
  box.write(path, 'edited');
  expect(() => saveDocument(path, 'mine', revision)).toThrow(EditConflict);
  expect(box.read(path)).toBe('edited');
});
