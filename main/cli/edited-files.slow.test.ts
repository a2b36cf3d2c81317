// Files as people's editors save them.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitBlocks } from '../../core/rules/memory/blocks';
import { sandbox } from '../../testing/unit';

const GAPS = [
  ['no-break spaces', '\u00a0'],
  ['tabs', '\t'],
];

test.each(GAPS)('a pin that is written with %s is listed and removed by its words', (_, gap) => {
  const box = sandbox();
  box.write(join(box.json('memory').dir, 'pins.md'), `-${gap}Money is cents.\n`);
  expect(box.json('pin', 'Money is cents.').pins).toEqual([{ text: 'Money is cents.', sessionId: null }]);
  expect(box.json('pin', '--remove', 'Money is cents.').pins).toEqual([]);
});

test.each(GAPS)('entries that are written with %s have their dates, and so roll over', (_, gap) => {
  const texts = ['- 2026-11-02 13:50 [3f2a91c0] Refunds\n', '## 2026-11-03\nWords\n', '## Mine\n'].map((text) =>
    text.replaceAll(' ', gap),
  );
  expect(splitBlocks(texts.join(''))).toEqual([
    { text: texts[0], date: '2026-11-02', session: '3f2a91c0' },
    { text: texts[1], date: '2026-11-03' },
    { text: texts[2] },
  ]);
});

test('settings and a note in UTF-16 are each named once, with what to do', () => {
  const box = sandbox();
  const [config, note] = ['config.json', 'library/notes/shop-api/a.md'].map((name) =>
    box.write(join(box.home, name), Buffer.from('\uFEFF{}', 'utf16le')),
  );
  expect(box.cli(['notes']).stderr).toBe(
    `WARNING: ${config} is not UTF-8 text; save it as UTF-8. Default settings are in use.\n` +
      `WARNING: ${note} is not UTF-8 text; save it as UTF-8\n`,
  );
});
