import { renameSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/rules/time';
import { entry, memory } from '../../testing/memory';
import { idleSession } from '../../testing/sessions';
import { sandbox, startService } from '../../testing/unit';

test('a watched transcript that is cut short, replaced or deleted never shows a stale size', async () => {
  const box = sandbox();
  const transcript = box.transcript('a').title('First').reply(1000);
  const { size } = statSync(transcript.path);
  transcript.reply(2000);
  const { session, problems } = await startService(box);
  truncateSync(transcript.path, size + 20);
  await expect.poll(() => session('a').contextTokens).toBe(1000);
  renameSync(box.transcript('b').title('Other').reply(3000).path, transcript.path);
  await expect.poll(() => session('a')).toMatchObject({ title: 'Other', contextTokens: 3000 });
  // On Windows a folder goes only once its watcher has had a turn to let go.
  await rm(join(box.claudeDir, 'projects'), { recursive: true, maxRetries: 10 });
  await expect.poll(() => session('a')).toBeUndefined();
  expect(problems()).toBe('');
});

test('after a long sleep there is one reminder, not a burst', async () => {
  const box = sandbox();
  for (const id of ['a', 'b']) idleSession(box, id, 300_000);
  const { after, notices } = await startService(box);
  expect([await after(20 * HOUR), await after(0), await after(MINUTE)]).toEqual(['nudged', 'cooldown', 'cooldown']);
  expect(notices).toHaveLength(1);
});

test('a clock that jumps ahead and is set back again does not silence reminders', async () => {
  const box = sandbox();
  idleSession(box, 'a', 300_000);
  const { after, call, notices } = await startService(box, { time: { ahead: 20 * HOUR } });
  expect(await after(HOUR)).toBe('nudged');
  expect(await after(30 * DAY)).toBe('no-stats');
  await call('nudge.dismiss');
  expect(await after(-30 * DAY - 21 * HOUR)).toBe('cooldown');
  expect(await after(2 * HOUR)).toBe('nudged');
  expect(notices[1].title).toContain('[2/4]');
});

test('input past a size limit gets a clear refusal, and the last good version stays', () => {
  const box = sandbox();
  box.cli(['remember'], { input: 'Kept' });
  expect(box.cli(['remember'], { input: 'x'.repeat(1_000_001) }).stderr).toContain('over 1 MB');
  expect(box.cli(['pin', 'x'.repeat(1001)]).stderr).toContain('at most 1,000 characters');
  truncateSync(box.configure('{}'), 1e9);
  expect(box.cli(['memory', '--text'])).toMatchObject({
    stdout: expect.stringContaining('Kept'),
    stderr: expect.stringContaining('over the limit'),
  });
});

test('a stray file, or a session from a newer version, stops neither upkeep nor pinning', async () => {
  const { box, path, read } = memory();
  box.write(path('now'), entry(7, 'ended', 'Old'));
  utimesSync(box.write(join(box.home, 'sessions', '.DS_Store'), ''), 1, 1);
  box.write(join(box.home, 'sessions/open/record.json'), { version: 99 });
  box.worker();
  expect([read('archive'), box.cli(['pin', 'A pin']).status]).toEqual([entry(7, 'ended', 'Old'), 0]);
});
