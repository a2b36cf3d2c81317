import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/unit';
import { rowsBackward, rowsForward } from './rows';

const plainly = (text) =>
  text.split('\n').flatMap((line) => {
    try {
      const row = JSON.parse(line.trim());
      return row?.constructor === Object ? [row] : [];
    } catch {
      return [];
    }
  });

test('both readers agree with a plain one, for any lines and any chunk size', () => {
  const box = sandbox();
  const row = fc.string({ unit: 'grapheme', maxLength: 60 }).map((text) => JSON.stringify({ text }));
  const line = fc.oneof({ weight: 5, arbitrary: row }, fc.constantFrom('', '  ', '{"half":', '[1]', 'null'));
  const files = fc
    .tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.array(line, { maxLength: 20 }),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
    )
    .map(([bom, lines, end, isEnded]) => bom + lines.join(end) + (isEnded ? end : ''));
  fc.assert(
    fc.property(files, fc.integer({ min: 1, max: 200 }), (text, chunkBytes) => {
      const path = box.write(join(box.root, 'rows.jsonl'), text);
      const forward = [...rowsForward(path, { chunkBytes })];
      expect(forward.map((found) => found.row)).toEqual(plainly(text));
      expect([...rowsBackward(path, { chunkBytes })].reverse()).toEqual(forward);
    }),
    { numRuns: 500 },
  );
});

test.each(['plain ', '"\\\n', '汉字😀', '\u0001'])(
  'a huge row of %j keeps its structure, with long strings cut',
  (unit) => {
    const box = sandbox();
    const text = unit.repeat(1_000_000);
    const path = box.write(join(box.root, 'huge.jsonl'), `${JSON.stringify({ text, after: { count: 7 } })}\n`);
    const [{ row }] = rowsBackward(path);
    expect(row.after).toEqual({ count: 7 });
    expect(row.text).toMatch(/\[cut: too long to read]$/);
    expect(text.startsWith(row.text.replace(' [cut: too long to read]', ''))).toBe(true);
  },
);
