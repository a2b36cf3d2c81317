import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entry, memory } from '../../../testing/memory';
import { sandbox } from '../../../testing/unit';
import { joinBlocks, splitBlocks } from '../../rules/memory/blocks';
import { TIERS } from '../../rules/memory/sections';
import { MAX_TEXT_BYTES } from '../../rules/texts/kept';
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

test('trying a small budget moves nothing', () => {
  const { box, path, read } = memory();
  const entries = ['a', 'b', 'c'].map((letter) => entry(0, 'ended', letter.repeat(400))).join('');
  box.write(path('today'), entries);
  box.configure({ thresholds: { session_start_max_bytes: 1000 } });
  box.worker();
  expect(read('today')).toBe(entries);
});

const [old, older] = [entry(1, 'ended', 'one'), entry(2, 'ended', 'two')];

test.each([
  ['a line of the user’s under an entry', `${old}Always use pnpm.\n`, [old]],
  ['code after a blank line', `${old}\n\`\`\`\nmine\n\`\`\`\n`, [`${old}\n`]],
  ['a fence that is never closed', `Mine\n\`\`\`\n${old}- 2020-01-01 three\n`, [old, '- 2020-01-01 three\n']],
  ['an open fence with a closed one later', `\`\`\`\n${old}${older}\n\`\`\`sh\nmake\n\`\`\`\n`, [old, `${older}\n`]],
])('%s stays, and holds no entry back', (_, text, moving) => {
  expect(splitBlocks(text).flatMap((block) => (block.date ? block.text : []))).toEqual(moving);
});

test('megabytes under one heading, or of entries, are aged', () => {
  const { box, path, read } = memory();
  const log = `## 2020-01-01 A log\n${'a line of it\n'.repeat(150_000)}`;
  const entries = Array.from({ length: 40_000 }, (_, index) => `- 2020-01-02 entry ${index}\n`).join('');
  box.write(path('now'), log + entries);
  box.write(path('archive'), entries.replaceAll('entry', 'other'));
  box.worker();
  expect([read('now'), read('archive').endsWith(log + entries)]).toEqual(['', true]);
});

test.each([-10, 10])('an archive %i bytes from its limit becomes an earlier version, and ageing goes on', (excess) => {
  const { box, path, read } = memory();
  const full = '- 2020-01-01 '.padEnd(MAX_TEXT_BYTES + excess, 'x');
  const [first, second] = [entry(9, 'ended', 'one'), entry(8, 'ended', 'two')];
  box.write(path('archive'), full);
  for (const text of [first, second]) {
    box.write(path('recent'), text);
    box.worker();
  }
  expect([read('recent'), read('archive').slice(0, 200)]).toEqual(['', first + second]);
  const earlier = join(path('archive'), '..', 'earlier', 'archive');
  expect(readdirSync(earlier).map((name) => box.read(earlier, name) === full)).toEqual([true]);
});

test('an archive of years is listed, and is no fault', () => {
  const { box, path } = memory();
  box.cli(['install']);
  box.write(path('archive'), entry(400, 'ended', 'x'.repeat(200)).repeat(5000));
  expect(box.hook('SessionStart', 'a').stdout).toMatch(/archive\.md \(\d+ bytes; older entries; search it/);
  expect(box.cli(['doctor']).stdout).not.toContain('over the cap');
});

test('with nothing run since yesterday, its entries are not called today’s', () => {
  const { box, path } = memory();
  box.write(path('today'), old);
  const { stdout } = box.hook('SessionStart', 'a');
  expect([stdout.includes(old.trim()), /today/i.test(stdout)]).toEqual([true, false]);
});
