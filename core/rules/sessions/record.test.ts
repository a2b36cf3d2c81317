import { expect, test } from 'vitest';
import { HOUR } from '../time';
import { observe, prune } from './record';

const NOW = Date.UTC(2026, 5, 1);
const record = (ago, fields = {}) => ({ ts: new Date(NOW - ago).toISOString(), activity: 'idle', ...fields });

test('records over 48 hours old, or from the future, are dropped', () => {
  const records = {
    old: record(48 * HOUR + 1),
    edge: record(48 * HOUR),
    future: record(-61_000),
    soon: record(-60_000),
    junk: null,
  };
  expect(Object.keys(prune(records, 'edge', NOW))).toEqual(['edge', 'soon']);
});

test('over 32 records, ended and headless sessions go before older open ones', () => {
  const open = Array.from({ length: 32 }, (_, index) => [`open${index}`, record(HOUR + index)]);
  const others = [
    ['ended', record(1, { activity: 'ended' })],
    ['headless', record(1, { headless: true })],
    ['current', record(0, { headless: true })],
  ];
  expect(Object.keys(prune(Object.fromEntries([...open, ...others]), 'current', NOW))).toEqual([
    'current',
    ...open.slice(0, 31).map(([id]) => id),
  ]);
});

test('a prompt hook that finishes after its turn does not leave the session working', () => {
  const stopped = observe(undefined, { at: NOW, activity: 'idle' });
  expect(observe(stopped, { at: NOW - 200, activity: 'working' }).activity).toBe('idle');
});

test('a reply from before a compaction is not the size after it', () => {
  const compacted = observe(undefined, { at: NOW, hasCompacted: true });
  const seeing = (at) =>
    observe(compacted, { at: NOW + 9, measurement: { state: 'measured', contextTokens: 5000, at } });
  expect(seeing(NOW - 1)).toMatchObject({ state: 'compacted', contextTokens: null });
  expect(seeing(NOW + 1)).toMatchObject({ state: 'measured', contextTokens: 5000, tokensAfterCompaction: 5000 });
});

test.each([
  [
    'between turns',
    [
      ['idle', 0],
      ['compacting', 5],
    ],
    'idle',
  ],
  [
    'in a turn',
    [
      ['working', 0],
      ['compacting', 5],
    ],
    'working',
  ],
  [
    'at a prompt whose hook is slower than its own',
    [
      ['idle', 0],
      ['compacting', 5],
      ['working', 4],
    ],
    'working',
  ],
  [
    'after a turn that ended before its prompt’s hook',
    [
      ['idle', 2],
      ['working', 1],
      ['compacting', 5],
    ],
    'idle',
  ],
])('after compacting by itself %s, a session goes on as before', (_, events, expected) => {
  const during = events.reduce((known, [activity, ms]) => observe(known, { at: NOW + ms, activity }), undefined);
  expect(observe(during, { at: NOW + 9, activity: 'as-before', hasCompacted: true }).activity).toBe(expected);
});
