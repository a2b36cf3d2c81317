import { expect, test } from 'vitest';
import { restoreUser, SAMPLE_SESSION } from '../../testing/released-home';
import { sandbox, startService } from '../../testing/unit';

test('a home made by 0.1.0 opens whole', async () => {
  const box = sandbox();
  const { service, call, session, problems } = await startService(box, { time: restoreUser(box, '0.1.0') });
  expect(problems()).toBe('');
  expect(service.snapshot()).toMatchObject({
    settings: { values: { 'nudge.token_threshold': 250_000, 'lark.owner': 'ou_sample', 'notes.use_model': true } },
    larkSecret: 'file',
    agents: [
      { isConnected: true, failure: undefined },
      { isConnected: true },
      ...Array(3).fill({ isConnected: false }),
    ],
    reminders: [{ sessionId: SAMPLE_SESSION, isDelivered: true }],
  });
  expect(session(SAMPLE_SESSION)).toMatchObject({
    contextTokens: 300_000,
    isMuted: true,
    nudge: { rungs: 1 },
    report: { costUsd: 1.5 },
  });

  const projectId = (await call('projects')).at(-1).id;
  const memory = await call('memory.view', { projectId, source: 'startup' });
  expect(memory).toMatchObject({
    handoffDeliveries: 1,
    earlierHandoffs: [expect.any(String)],
    starts: [{ source: 'resume' }, { source: 'startup' }],
  });
  for (const words of [
    'Next: the refund path.',
    'Money is integer cents.',
    '现在处理退款',
    'words in today',
    'words in recent',
    'words in archive',
  ]) {
    expect(memory.plan.text).toContain(words);
  }
  expect(await call('pins.list', { projectId })).toContainEqual({
    sessionId: SAMPLE_SESSION,
    text: 'Never edit the generated files.',
  });
  const { notes } = await call('notes.list', { query: '', projectId });
  expect(notes.map(({ type }) => type).sort()).toEqual(['adr', 'note', 'record', 'record']);
  expect(await call('capture.queue')).toMatchObject({
    jobs: [{ isRecorded: true, failure: { text: expect.stringContaining('Not logged in') } }],
  });

  await call('agents.disconnect', { agent: 'claude-code' });
  expect(JSON.parse(box.read(box.claudeDir, 'settings.json'))).toEqual({ model: 'opus' });
});
