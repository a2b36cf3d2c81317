import { expect, test } from 'vitest';
import { cacheOf } from '../sessions/cache';
import { latestByAccount, limitsOf } from '../sessions/limits';
import { HOUR, MINUTE } from '../time';
import { firstOffer } from '../trim/offer';
import { costLabel, explainAdvice, explainCache } from './cost';

const NOW = 100 * HOUR;
const [WARM, COLD] = [{ cacheExpiresAt: NOW + 4 * MINUTE }, { cacheExpiresAt: NOW - MINUTE }];
const session = (facts) => ({
  activity: 'idle',
  contextTokens: 300_000,
  repliedAt: NOW - 10 * MINUTE,
  threshold: { tokens: 240_000 },
  ...facts,
});

test.each([
  ['reported as warm', { report: WARM }, 'cache warm 4 min'],
  ['expired', { report: COLD }, 'cache cold, so the next prompt sends 300k again'],
  ['of another model', { report: { isCacheLost: true } }, 'cache cold, so the next prompt sends 300k again'],
  ['older than any lasts', { longestCacheMs: 5 * MINUTE }, 'cache cold, so the next prompt sends 300k again'],
  ['not reported', { longestCacheMs: HOUR }, undefined],
  ['of an agent that does not say', { repliedAt: 1 }, undefined],
  ['reported before the last reply', { report: COLD, repliedAt: NOW }, undefined],
  ['in use', { report: COLD, activity: 'waiting' }, undefined],
  ['of a conversation that was compacted', { report: COLD, contextTokens: null }, undefined],
])('a cache that is %s', (_, facts, words) => {
  expect(explainCache(session(facts), NOW)).toBe(words);
});

test('a cache goes cold at its expiry', () => {
  const states = [-1, 0].map((ms) => cacheOf(session({ report: WARM }), WARM.cacheExpiresAt + ms).state);
  expect(states).toEqual(['warm', 'cold']);
});

test.each([
  [60_000, WARM, 'trim', 'cheaply while the cache is warm'],
  [60_000, COLD, 'trim', 'no cache to lose'],
  [200_000, WARM, 'summary', 'Summarise now'],
  [200_000, COLD, 'trim', 'no cache to lose'],
  [250_000, COLD, 'summary', 'every prompt after it is small'],
])('a trim to %i with %o gives %s first', (estimate, report, method, words) => {
  const heavy = session({ trim: { estimate }, report });
  expect([firstOffer(heavy, NOW), explainAdvice(heavy, NOW)]).toEqual([method, expect.stringContaining(words)]);
});

test('cost is the agent’s own figure, or absent', () => {
  const reports = [undefined, { costUsd: 0.001 }, { costUsd: 4.126 }, { costUsd: 2, isCostRough: true }];
  expect(reports.map((report) => costLabel({ report }))).toEqual([undefined, 'under $0.01', '$4.13', 'about $2.00']);
});

test('each account shows its latest limits, without windows that have reset', () => {
  const rateLimits = [
    { kind: 'five_hour', percentUsed: 90, resetsAt: NOW },
    { kind: 'spend_limit', percentUsed: 5 },
  ];
  const sessions = [
    { id: 'new', accountKey: 'work', repliedAt: 2, report: { rateLimits } },
    { id: 'old', accountKey: 'work', repliedAt: 1 },
    { id: 'other', accountKey: 'home', repliedAt: 3 },
    { id: 'none', repliedAt: 4 },
  ];
  expect(latestByAccount(sessions).map(({ id }) => id)).toEqual(['new', 'other']);
  expect(limitsOf(sessions[0], NOW)).toEqual([rateLimits[1]]);
});
