import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aNote, anAdr, captureSandbox } from '../../../testing/capture';
import { IS_WINDOWS, killAt } from '../../../testing/sandbox';

test.skipIf(IS_WINDOWS)(
  'killing the worker at 100 seeded points loses no span and repeats no note',
  { timeout: 300_000 },
  () => {
    const { box, turn, queue, drafts, jobs } = captureSandbox();
    const library = join(box.home, 'library');
    let [spans, kills] = [0, 0];
    for (const point of fc.sample(fc.noBias(fc.integer({ min: 1, max: 135 })), 400)) {
      if (kills === 100) break;
      turn('a', `turn-${++spans}`);
      drafts(aNote('One topic', { body: `note-${spans}.` }), anAdr(`adr-${spans}`));
      queue('a', spans % 2 ? 'compact' : 'end');
      if (box.worker(killAt(point)).signal) kills++;
      box.worker();
    }
    const read = (folder, pattern) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => name.endsWith('.md'))
        .flatMap((name) => box.read(folder, name).match(pattern) ?? [])
        .map((found) => Number(/\d+/.exec(found)))
        .sort((a, b) => a - b);
    const eachOnce = Array.from({ length: spans }, (_, index) => index + 1);
    expect([kills, jobs()]).toEqual([100, []]);
    expect(read(library, /^> turn-\d+/gm)).toEqual(eachOnce);
    expect(read(library, /^note-\d+/gm)).toEqual(eachOnce);
    expect(read(library, /^#.* adr-\d+/gm)).toEqual(eachOnce);
    // A line begins with its session's first prompt.
    expect(read(join(box.home, 'memory'), /turn-\d+(?!.*turn-)/g)).toEqual(eachOnce);
  },
);
