import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { MINUTE, SECOND } from '../../../core/rules/time';
import { noteUnusedAt } from '../../../core/store/files/process';
import { readJobs } from '../../../core/store/queue/jobs';
import { markedOpen, recordObservation } from '../../../core/store/sessions/records';
import { sandbox, startService } from '../../../testing/unit';

test('a session whose pid is found to be another process’s ends, and is captured', async () => {
  const box = sandbox();
  const other = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => other.kill());
  const { path } = box.transcript('a').prompt('Go on.').reply(1000);
  const seen = { at: Date.now() - 10 * SECOND, pid: other.pid, agent: 'claude-code', cwd: box.project };
  recordObservation(box.home, 'a', () => ({ ...seen, activity: 'idle', transcriptPath: path }), expect.unreachable);
  const { session, after } = await startService(box);
  expect([session('a').activity, markedOpen(box.home)]).toEqual(['idle', ['a']]);

  noteUnusedAt(other.pid, Date.now());
  await after(MINUTE);
  expect(session('a').activity).toBe('ended');
  await expect.poll(() => markedOpen(box.home), { timeout: 20_000 }).toEqual([]);
  expect(readJobs(box.home)).toMatchObject([{ sessionId: 'a', trigger: 'end' }]);
});
