import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR, localTime, MINUTE } from '../../../core/rules/time';
import { idleSession } from '../../../testing/sessions';
import { sandbox, startService } from '../../../testing/unit';

const ASKS = { notification_type: 'permission_prompt', message: 'May I run rm -rf secrets?' };

async function waiting({ nudge = { when_waiting: true }, host = {} } = {}) {
  const box = sandbox();
  box.configure({ nudge });
  const transcript = idleSession(box, 'a', 30_000);
  box.hook('Notification', 'a', ASKS);
  const list = (entry) =>
    box.write(join(box.claudeDir, 'sessions', '1.json'), {
      pid: process.pid,
      sessionId: 'a',
      statusUpdatedAt: Date.now(),
      ...entry,
    });
  return { box, transcript, list, ...(await startService(box, { host })) };
}

test('it is off until turned on', async () => {
  const { after, notices } = await waiting({ nudge: {} });
  await after(HOUR);
  expect(notices).toEqual([]);
});

test('a wait is told of once, even across a restart, and without what was asked', async () => {
  const { box, after, notices, routes, service } = await waiting({ nudge: { when_waiting: true, enabled: false } });
  await after(4 * MINUTE);
  expect(notices).toEqual([]);
  for (const wait of [MINUTE, HOUR]) await after(wait);
  expect(notices).toMatchObject([
    {
      title: 'Waiting for you in shop-api',
      body: '“Fix the checkout flow” has waited 5 min for your permission or answer.',
    },
  ]);
  notices[0].onClick();
  expect(routes).toEqual(['sessions/a']);
  await service.stop();
  const restarted = await startService(box);
  await restarted.after(2 * HOUR);
  expect(restarted.notices).toEqual([]);
});

test.each([
  ['the agent’s list says so', ({ list }) => list({ status: 'busy' })],
  ['the conversation moves on', ({ transcript }) => transcript.reply(31_000)],
  ['the user is only in a menu', ({ list }) => list({ status: 'waiting', waitingFor: 'dialog open' })],
  ['the session ends', ({ box }) => box.hook('SessionEnd', 'a')],
])('it is withdrawn once %s, and the next question is a new wait', async (_, answer) => {
  const world = await waiting();
  await world.after(5 * MINUTE);
  answer(world);
  await world.after(HOUR);
  expect(world.notices).toMatchObject([{ withdrawal: { aborted: true } }]);
  world.box.hook('Notification', 'a', ASKS);
  await world.after(0);
  expect(world.notices).toHaveLength(2);
});

test('snooze, mute and quiet hours put it off', async () => {
  const { after, call, notices, time, session } = await waiting();
  await call('nudge.snooze', { ms: HOUR });
  await after(30 * MINUTE);
  await call('nudge.mute', { sessionId: 'a', isMuted: true });
  await after(HOUR);
  const now = Date.now() + time.ahead;
  await call('settings.set', { key: 'nudge.quiet_hours', value: `${localTime(now - HOUR)}-${localTime(now + HOUR)}` });
  await call('nudge.mute', { sessionId: 'a', isMuted: false });
  await after(0);
  expect(notices).toEqual([]);
  await after(2 * HOUR);
  expect(notices).toMatchObject([{ actions: [{ label: 'Snooze 1 h' }] }]);
  await notices[0].actions[0].run();
  expect([session('a').isSnoozed, notices[0].withdrawal.aborted]).toEqual([true, true]);
});

test('waits share a notification, and neither hold a reminder nor wait for one', async () => {
  const { box, after, notices } = await waiting({ nudge: { when_waiting: true, idle_ms: 6 * MINUTE } });
  idleSession(box, 'heavy', 300_000);
  box.hook('Notification', 'b', ASKS);
  await after(5 * MINUTE);
  expect(await after(MINUTE)).toBe('nudged');
  box.hook('Notification', 'c', ASKS);
  await after(0);
  expect(notices.map(({ title }) => title)).toEqual([
    '2 sessions in shop-api are waiting for you',
    'Time to compact in shop-api [1/4]',
    'Waiting for you in shop-api',
  ]);
});

test('one that reaches nobody is tried again after 15 min', async () => {
  let tries = 0;
  const notifier = () => (++tries === 1 ? Promise.reject(new Error('down')) : Promise.resolve());
  const { after } = await waiting({ host: { notifiers: [notifier] } });
  const counts = [];
  for (const minutes of [5, 14, 1, 60]) counts.push(await after(minutes * MINUTE).then(() => tries));
  expect(counts).toEqual([1, 1, 2, 2]);
});
