import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR, MINUTE, toIso } from '../../core/rules/time';
import { ROOT } from '../../testing/sandbox';
import { sandbox } from '../../testing/unit';
import { repository } from '../../testing/worktrees';

const TIMED_ID = '019b0000-0000-7000-8000-0000cccc3333';

test('status gives a session’s folder, cost, cache and limits, and null for what is not known', () => {
  const box = sandbox();
  const folder = repository(box).addWorktree('refunds');
  box.finishTurn(TIMED_ID, 2000, { title: 'Refunds' });
  box.hook('Stop', TIMED_ID, { cwd: folder });
  box.finishTurn('plain', 1000);
  const [expiresAt, resetsAt] = [Date.now() + 30 * MINUTE, Date.now() + HOUR];
  const rateLimits = [
    { kind: 'five_hour', percentUsed: 42, resetsAt },
    { kind: 'seven_day', percentUsed: 99, resetsAt: 1 },
  ];
  const report = (figures) => box.write(join(box.home, 'sessions', TIMED_ID, 'report.json'), figures);
  report({ costUsd: 1.5, cacheExpiresAt: expiresAt, rateLimits });

  expect(box.json('status').sessions).toMatchObject([
    {
      shortId: 'cccc3333',
      project: box.project,
      folder,
      worktree: folder,
      machine: hostname(),
      cost: { usd: 1.5, isEstimate: false },
      cache: { state: 'warm', expiresAt: toIso(expiresAt) },
      rateLimits: [{ kind: 'five_hour', percentUsed: 42, resetsAt: toIso(resetsAt) }],
    },
    { folder: box.project, worktree: null, cost: null, cache: null, rateLimits: [] },
  ]);
  expect(box.cli(['status']).stdout).toMatch(/worktree refunds.* · cccc3333 · \$1\.50\).*5-hour limit 42% used/s);

  report({ isCacheLost: true });
  expect(box.json('status', 'refunds').sessions).toMatchObject([{ cache: { state: 'cold', tokens: 2000 } }]);
  expect(box.cli(['status', 'no such title']).status).toBe(1);
});

test('the manual lists exactly the fields that status gives', () => {
  const box = sandbox();
  box.finishTurn('a', 1000);
  const [section] = /## Status.*?\n## /s.exec(box.read(ROOT, 'docs', 'command-line.md'));
  const fields = section.match(/^\| `[^|]+/gm).flatMap((cell) => cell.match(/\w+/g));
  expect(Object.keys(box.json('status').sessions[0]).sort()).toEqual(fields.sort());
});
