import { copyFileSync, mkdirSync, renameSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { TranscriptBuilder } from '../../../core/agents/claude-code/transcript-builder';
import { DAY, MINUTE } from '../../../core/rules/time';
import { announce } from '../../../testing/sessions';
import { sandbox, startService } from '../../../testing/unit';

const age = (path, ms) => utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms));

function elsewhere(box, id) {
  const path = join(box.claudeDir, 'projects', 'elsewhere', `${id}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

test('a newer stray file under a session’s id does not hide the real one', async () => {
  const box = sandbox();
  for (const id of ['hooked', 'titled', 'replied']) {
    age(box.transcript(id).prompt('Go on.').reply(300_000).path, id === 'titled' ? 9 * DAY : MINUTE);
    const stray = new TranscriptBuilder(elsewhere(box, id), { cwd: box.project });
    if (id === 'titled') stray.title('Stray');
    else stray.reply(5);
  }
  announce(box, 'hooked');
  const { service } = await startService(box);
  expect(service.snapshot().sessions.map(({ contextTokens }) => contextTokens)).toEqual([300_000, 300_000, 300_000]);
});

test('a session is found at once when its hook names a path with nothing at it', async () => {
  const box = sandbox();
  const { service, session } = await startService(box);
  const path = elsewhere(box, 'a');
  renameSync(box.transcript('a').prompt('Go on.').reply(300_000).path, path);
  announce(box, 'a');
  await service.tick();
  expect(session('a')).toMatchObject({ contextTokens: 300_000, transcriptPath: path });
  new TranscriptBuilder(path, { cwd: box.project }).reply(310_000);
  await service.tick();
  expect(session('a').contextTokens).toBe(310_000);
});

test('sessions past the limit are counted, and listed when asked for', async () => {
  const box = sandbox();
  const { path } = box.transcript('last-month').prompt('Go on.').reply(1000);
  for (let index = 0; index < 203; index++) {
    copyFileSync(path, box.transcriptPath(`s${index}`));
    age(box.transcriptPath(`s${index}`), (index + 1) * MINUTE);
  }
  age(path, 30 * DAY);
  const { service, session, call, after } = await startService(box);
  const counts = () => [service.snapshot().sessions.length, service.snapshot().unlistedSessions];
  expect(counts()).toEqual([200, 3]);
  for (const sessionId of ['s202', 'last-month', 'never-was']) await call('sessions.find', { sessionId });
  await after(11 * MINUTE);
  expect([counts(), session('last-month').contextTokens]).toEqual([[202, 2], 1000]);
  await call('sessions.more');
  expect(counts()).toEqual([204, 0]);
});
