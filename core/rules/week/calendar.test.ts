import { expect, onTestFinished, test, vi } from 'vitest';
import { HOUR, toIso } from '../time';
import { explainDays } from '../wording/week';
import { parseDay, weekAround } from './calendar';

test.each([
  ['Europe/Berlin', '2026-03-29', '2026-03-22T23:00:00.000Z', 167],
  ['Europe/Berlin', '2026-10-19', '2026-10-18T22:00:00.000Z', 169],
  ['America/Santiago', '2026-09-06', '2026-08-31T04:00:00.000Z', 167],
  ['Pacific/Kiritimati', '2027-01-01', '2026-12-27T10:00:00.000Z', 168],
])('in %s, the week of %s begins at %s and has %i hours', (zone, day, start, hours) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => vi.unstubAllEnvs());
  const { from, to } = weekAround(parseDay(day));
  expect([toIso(from), (to - from) / HOUR]).toEqual([start, hours]);
  expect([weekAround(from, 1).from, weekAround(to, -1).from, weekAround(to - 1).from]).toEqual([to, from, from]);
});

test.each(['2026-02-30', '2026-13-01', '0026-01-01', '2026-1-1', 'NaN-NaN-NaN', ''])('"%s" is no day', (text) => {
  expect(parseDay(text)).toBeUndefined();
});

test.each([
  ['2026-12-21', '2026-12-27', '21–27 December 2026'],
  ['2026-03-30', '2026-04-05', '30 March – 5 April 2026'],
  ['2026-12-28', '2027-01-03', '28 December 2026 – 3 January 2027'],
])('%s to %s reads as %s', (firstDay, lastDay, text) => {
  expect(explainDays({ firstDay, lastDay })).toBe(text);
});
