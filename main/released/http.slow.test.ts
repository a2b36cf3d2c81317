// The HTTP calls of 0.1.0 about sessions, reminders and agents. The tests share one server, and run in order.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LARK_SECRET, startLarkMock } from '../../testing/lark-mock';
import { createSandbox, fakeProgram, IS_LINUX } from '../../testing/sandbox';
import { collectCalls, RELEASED, releasedModule, serve, shapeOf, writeOmpSession } from '../../testing/surface';
import { becomes, eventually } from '../../testing/waiting';

const REPORT = {
  autoCompactTokens: 500_000,
  breakdown: [{ name: 'Messages', tokens: 440_000 }],
  costUsd: 1.5,
  cacheExpiresAt: 1_700_000_000_000,
  cacheTtlMs: 300_000,
};
const RULE = 'Never push to the main branch.';
const heavy = { sessionId: 'heavy' };
let [box, lark, server, events] = [];
const { call, expectKept } = collectCalls('sessions', () => server);
let streamed = '';

async function errorOf(method, input = undefined) {
  const reply = await server.post(method, input);
  expect(reply).toMatchObject({ isOk: false, error: expect.stringMatching(/\S/) });
  return reply.error;
}

const snapshot = () => call('snapshot');
const session = async (id) => (await snapshot()).sessions.find((each) => each.id === id);
const agent = async (id) => (await snapshot()).agents.find((each) => each.id === id);
const modelAnswers = (result) =>
  box.write(join(box.root, 'answer'), { type: 'result', usage: { input_tokens: 900, output_tokens: 100 }, ...result });

function playLongSession() {
  const transcript = box.transcript('long').title('Refunds').prompt(RULE).reply(10_000);
  for (let n = 1; n <= 9; n++) transcript.toolUse(10_000 + n * 1000, 'Edit', { file_path: `src/part${n}.ts` });
  transcript.compact('Work went on.');
  box.hook('PostCompact', 'long', { trigger: 'manual', compact_summary: 'Work went on.' });
  box.finishTurn('long', 420_000, { title: 'Refunds' });
  releasedModule(box, 'long').report({ isAutoCompactOff: true, refusal: 'Not in this mode.' });
}

describe.runIf(IS_LINUX)('the HTTP calls of 0.1.0', () => {
  beforeAll(async () => {
    [box, lark] = [createSandbox(), await startLarkMock()];
    box.configure({
      lark: { base_url: lark.url, app_id: 'cli_test', owner: 'ou_owner' },
      notes: { use_model: true },
      no_such_key: 1,
    });
    fakeProgram(box, 'claude', `cat >/dev/null; cat '${box.root}/answer'`);
    fakeProgram(box, 'notify-send', 'exit 0');
    modelAnswers({ is_error: true, result: 'Not logged in' });
    playLongSession();
    box.finishTurn('heavy', 450_000);
    releasedModule(box, 'heavy').report(REPORT);
    box.transcript('unanswered').prompt('Hello.');
    writeOmpSession(box, join(box.user, '.omp', 'agent'), 'omp-1', 7000);
    // A bus that is not there keeps the secret out of any real keyring.
    server = await serve(box, undefined, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${box.root}/no-bus` });
    [events] = await once(get(`${server.url}api/events`), 'response');
    events.setEncoding('utf8').on('data', (chunk) => {
      streamed += chunk;
    });
  }, 60_000);
  afterAll(async () => {
    events?.destroy();
    await server?.stop();
    lark.close();
    await box.remove();
  });

  test('sessions, projects and problems', async () => {
    await becomes(snapshot, { host: 'server', isSample: false, isScanning: false, sessions: { length: 4 } });
    const projects = await call('projects');
    expect(projects).toMatchObject([{ name: 'shop-api', root: box.project }]);
    expect(await session('heavy')).toMatchObject({
      agent: 'claude-code',
      title: 'Fix the checkout flow',
      opening: 'Go on.',
      project: projects[0],
      branch: 'main',
      transcriptPath: box.transcriptPath('heavy'),
      state: 'measured',
      contextTokens: 450_000,
      activity: 'idle',
      window: 1_000_000,
      threshold: { tokens: 350_000, source: 'share' },
      autoCompact: { tokens: 500_000, isEstimate: false },
      report: REPORT,
      nudge: { reason: 'not-idle', rungs: 0 },
    });
    await becomes(() => session('long'), {
      compaction: { nextTokens: 420_000 },
      autoCompact: { tokens: 1_000_000, isOff: true },
      report: { isAutoCompactOff: true, refusal: 'Not in this mode.' },
      nudge: { reason: 'rearm-floor', resumesAtTokens: 525_000 },
    });
    expect(await session('omp-1')).toMatchObject({ agent: 'omp', agentLabel: 'OMP', contextTokens: 7000 });
    expect(await session('unanswered')).toMatchObject({
      state: 'unmeasured',
      contextTokens: null,
      activity: 'unknown',
    });

    const problem = (await snapshot()).problems.find(({ message }) => message.includes('no_such_key'));
    await call('problems.dismiss', { id: problem.id });
    expect((await snapshot()).problems).not.toContainEqual(problem);
  });

  test('a call that fails says why', async () => {
    await errorOf('no.such.method');
    await errorOf('nudge.mute', heavy);
    await errorOf('history.read', { sessionId: 'nobody' });
    await errorOf('settings.set', { key: 'nudge.enabled', value: 'perhaps' });
    expect((await fetch(`${server.url}api/call`, { method: 'POST', body: '{' })).status).toBe(400);
    expect((await fetch(new URL('/api/events', server.url))).status).toBe(403);
  });

  test('history', async () => {
    await becomes(() => call('history.read', { sessionId: 'long' }), { progress: 1 });
    const { points, receipts } = await call('history.read', { sessionId: 'long' });
    expect(points).toHaveLength(11);
    expect(points[2]).toMatchObject({
      tokens: 12_000,
      turn: 1,
      growth: 1000,
      cause: expect.stringContaining('part1.ts'),
    });
    expect(receipts).toMatchObject([
      { trigger: 'manual', position: 10, summary: 'Work went on.', missing: [], more: [] },
    ]);
    expect(await call('history.sparkline', heavy)).toEqual([450_000]);
  });

  test('holds and channels', async () => {
    for (const isOn of [true, false]) {
      await call('nudge.mute', { ...heavy, isMuted: isOn });
      await call('nudge.snooze', { ...heavy, ms: isOn ? 3_600_000 : 0 });
      expect(await session('heavy')).toMatchObject({ isMuted: isOn, isSnoozed: isOn });
    }
    const before = Date.now();
    await call('nudge.snooze', { ms: 3_600_000 });
    expect((await snapshot()).snoozedUntil).toBeGreaterThanOrEqual(before + 3_600_000);
    await call('nudge.snooze', { ms: 0 });
    expect(await snapshot()).not.toHaveProperty('snoozedUntil');

    await call('lark.secret', { secret: LARK_SECRET });
    expect((await snapshot()).larkSecret).toBe('file');
    await call('nudge.test', { channel: 'lark' });
    expect(lark.messages).toMatchObject([{ to: 'ou_owner' }]);
    await call('nudge.test', { channel: 'desktop' });
    await call('lark.secret', { secret: '' });
    expect((await snapshot()).larkSecret).toBe('none');
  });

  test('a reminder with a countdown', async () => {
    await call('compact.auto', { ...heavy, isOn: true });
    await becomes(() => session('heavy'), { compactsWhenIdle: true });
    await call('settings.set', { key: 'nudge.idle_ms', value: 1 });
    const body = expect.stringContaining('450,000');
    await becomes(snapshot, { reminders: [{ ...heavy, offer: 'cancel', isDelivered: true, body }] });
    expect(await session('heavy')).toMatchObject({
      compacting: { phase: 'countdown' },
      nudge: { reason: 'cooldown', rungs: 1 },
    });
    await call('compact.cancel', heavy);
    expect(await session('heavy')).not.toHaveProperty('compacting');
    await call('nudge.dismiss');
    expect((await snapshot()).reminders).toMatchObject([{ isDismissed: true }]);
    await call('compact.auto', { ...heavy, isOn: false });
    await becomes(() => session('heavy'), { compactsWhenIdle: false });
  });

  test('compacting now', async () => {
    expect(await errorOf('compact.now', { sessionId: 'long' })).toContain('Not in this mode.');
    const module = releasedModule(box, 'heavy');
    const [error] = await Promise.all([
      errorOf('compact.now', heavy),
      module.takeRequest().then((answer) => answer('failed', 'Too busy.')),
    ]);
    expect(error).toContain('Too busy.');
    expect((await session('heavy')).compacting).toMatchObject({
      phase: 'failed',
      cause: expect.stringContaining('Too busy.'),
    });

    const done = call('compact.now', heavy);
    const answer = await module.takeRequest();
    expect((await session('heavy')).compacting).toMatchObject({ phase: 'running' });
    answer('done');
    await done;
    expect(await session('heavy')).not.toHaveProperty('compacting');
  });

  test('the capture queue', async () => {
    const job = {
      sessionId: 'long',
      title: 'Refunds',
      isRecorded: true,
      cause: expect.stringContaining('Not logged in'),
    };
    await becomes(() => call('capture.queue'), { spentToday: expect.any(Number), jobs: [job] });
    modelAnswers({ structured_output: { insights: [], notes: [] } });
    await call('capture.retry');
    await becomes(() => call('capture.queue'), { jobs: [] });
  });

  test('agents', async () => {
    expect(await agent('claude-code')).toMatchObject({
      label: 'Claude Code',
      isConnected: false,
      statusLine: 'nobody',
    });
    await call('agents.connect', { agent: 'claude-code', addsStatusLine: true });
    expect(await agent('claude-code')).toMatchObject({ isConnected: true, statusLine: 'tidemark' });
    await call('agents.connect', { agent: 'omp' });
    rmSync(join(box.user, '.omp', 'agent', 'extensions', 'tidemark.js'));
    await becomes(() => agent('omp'), { isConnected: true, fault: expect.any(String) });
    box.hook('UserPromptSubmit', 'heavy', { prompt: 'Go on.' });
    await becomes(() => agent('claude-code'), { lastHookAt: expect.any(Number) });
    await call('agents.disconnect', { agent: 'omp' });
    expect(await agent('omp')).toMatchObject({ isConnected: false });
  });

  test('every event is a whole snapshot, and the last is current', async () => {
    const pushes = () => [...streamed.matchAll(/^data: ?(.*)\n/gm)].map(([, data]) => JSON.parse(data));
    expect(events.headers['content-type']).toContain('text/event-stream');
    await eventually(async () => {
      const current = await snapshot();
      expect(pushes().at(-1)).toMatchObject({ snapshot: current });
    });
    const always = RELEASED.shapes.sessions.snapshot.filter((line) => /^\$\.(?!snoozedUntil)\w+:/.test(line));
    for (const push of pushes()) expect(shapeOf(push.snapshot)).toEqual(expect.arrayContaining(always));
  });

  test('every method and input was used, and every field is still there', () => {
    expectKept();
  });
});
