import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entry, memory } from '../../../testing/memory';
import { sandbox } from '../../../testing/unit';
import { joinBlocks, splitBlocks } from '../../rules/memory/blocks';
import { TIERS } from '../../rules/memory/sections';
import { readDocument, saveDocument } from '../files/document';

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
  expect(() => saveDocument(path, 'mine', revision)).toThrow('has changed on disk');
  expect(box.read(path)).toBe('edited');
});
