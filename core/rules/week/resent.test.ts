import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { hasShared, SHARED, sandbox } from '../../../testing/unit';
import { claudeCodeSource } from '../../agents/claude-code/source';
import { HOUR, MINUTE } from '../time';
import { trafficIn } from './resent';

const ALWAYS = { from: 0, to: Number.POSITIVE_INFINITY };
const request = (minute, tokens, cacheRead, more = {}) => ({
  ...{ kind: 'request', id: String(minute), at: minute * MINUTE },
  ...{ tokens, cacheRead, cacheWritten: tokens - cacheRead - 10, ...more },
});
const first = request(1, 100_000, 0);
const found = (usage, ...rest) =>
  trafficIn(usage.toReversed(), ...rest).resends.map(({ tokens, hasLapsed }) => [tokens, hasLapsed]);

test.each([
  ['a first request', [first], []],
  ['a pause, without what is new', [first, request(20, 130_000, 0)], [[100_000, true]]],
  ['a pause, with the system prompt still cached', [first, request(20, 101_000, 16_000)], [[84_000, true]]],
  ['a pause that the cache survived', [first, request(20, 180_000, 99_990)], []],
  ['a large paste into a warm cache', [first, request(2, 400_000, 99_990)], []],
  ['the request after a compaction', [first, { kind: 'break' }, request(90, 120_000, 0)], []],
  ['a change of model', [first, request(2, 101_000, 0)], [[100_000, false]]],
  ['a miss within an hour’s cache', [{ ...first, cacheTtlMs: HOUR }, request(20, 101_000, 0)], [[100_000, false]]],
  ['reworded last messages', [first, request(2, 101_000, 95_000)], []],
  ['a rewind', [first, request(2, 40_000, 16_000)], []],
  ['a rewind after a pause', [first, request(20, 40_000, 0)], [[40_000, true]]],
  ['a provider with no cache', [1, 20].map((minute) => request(minute, 9000, 0, { cacheWritten: 0 })), []],
])('what is sent again for %s', (_, usage, expected) => {
  expect(found(usage, ALWAYS)).toEqual(expected);
});

test('a compaction that only the log knows of is a break too', () => {
  expect(found([first, request(20, 50_000, 0)], ALWAYS, [10 * MINUTE])).toEqual([]);
});

test('a pause across the start of a span counts in it, and nothing older is read', () => {
  function* usage() {
    yield* [request(50, 103_000, 0), request(30, 102_000, 0), request(10, 101_000, 0)];
    throw new Error('Read too far');
  }
  const { resends } = trafficIn(usage(), { from: 30 * MINUTE, to: 50 * MINUTE });
  expect(resends).toMatchObject([{ at: 30 * MINUTE, tokens: 101_000 }]);
});

test.runIf(hasShared).each([
  ['cli-07', { lapsed: 10, lost: 0 }],
  ['cli-08', { lapsed: 0, lost: 0 }],
  ['chkit-10', { lapsed: 0, lost: 3 }],
])('the real session %s', (name, expected) => {
  const box = sandbox();
  const packed = readFileSync(join(SHARED, 'public-transcripts', 'compactions', `${name}.jsonl.gz`));
  const path = box.write(box.transcriptPath('a'), gunzipSync(packed));
  const { resends } = trafficIn(claudeCodeSource.storage.usage({ id: 'a', path }, ALWAYS.to), ALWAYS);
  const lapsed = resends.filter(({ hasLapsed }) => hasLapsed).length;
  expect({ lapsed, lost: resends.length - lapsed }).toEqual(expected);
});
