// Notifications for someone who keeps many sessions open.
import { dunstctl } from './rig/desktop';
import { expect, test } from './rig/fixtures';

const onScreen = () => Number(dunstctl('count', 'displayed'));
const lastClosed = () => JSON.parse(dunstctl('history')).data[0][0]?.summary.data;
const reasons = (box) => Object.fromEntries(box.json('status').sessions.map(({ id, nudge }) => [id, nudge]));

function heavySessions(box, titles) {
  box.configure({ nudge: { idle_ms: 1000 } });
  for (const [id, title] of Object.entries(titles)) box.finishTurn(id, 300_000, { title });
}

test('three heavy sessions get one notification, which drops the one that is compacted and snoozes the rest', async ({
  box,
  launch,
}) => {
  heavySessions(box, { a: 'Refunds', b: 'Search', c: 'Invoices' });
  const { page, shown } = await launch();
  const banner = page.getByRole('status').filter({ hasText: 'Time to compact' });
  await expect(banner).toContainText('3 sessions in shop-api [1/4]');
  expect(onScreen()).toBe(1);

  box.hook('PostCompact', 'a', { trigger: 'manual' });
  await expect(banner).toContainText('2 sessions');
  await expect(banner).not.toContainText('Refunds');
  await expect.poll(lastClosed).toContain('3 sessions');
  await expect.poll(onScreen).toBe(1);
  dunstctl('action', '0');
  await expect.poll(() => reasons(box)).toEqual({ a: 'no-stats', b: 'snoozed', c: 'snoozed' });
  await expect(banner).toBeHidden();
  expect(shown().map(({ body }) => body.match(/Refunds|Search|Invoices/g).sort())).toEqual([
    ['Invoices', 'Search'],
    ['Invoices', 'Refunds', 'Search'],
  ]);
});

test('Electron’s own notification has Snooze too', async ({ box, launch }) => {
  const { app } = await launch({ PATH: box.bin });
  // Electron draws buttons only on macOS and Windows, so here the press is the event that those send.
  await app.evaluate(({ Notification: { prototype } }) => {
    const { show } = prototype;
    prototype.show = function () {
      globalThis.latest = this;
      show.call(this);
    };
  });
  heavySessions(box, { a: 'Refunds' });
  await expect.poll(onScreen).toBe(1);
  expect(await app.evaluate(() => latest.actions.map(({ text }) => text))).toEqual(['Snooze 4 h']);
  await app.evaluate(() => latest.emit('action', {}, 0));
  await expect.poll(() => reasons(box)).toEqual({ a: 'snoozed' });
  await expect.poll(onScreen).toBe(0);
});

test('each of the real client’s permission prompts is told of once, leads to its pane, and is withdrawn when answered', async ({
  box,
  api,
  claude,
  launch,
}) => {
  box.cli(['install']);
  const { page, shown } = await launch();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('switch', { name: 'Tell me when a session waits for permission' }).click();
  await page.getByRole('textbox', { name: 'Waiting for' }).fill('1 s');
  await page.keyboard.press('Enter');
  api.calls = () => ['touch one', 'touch two && sleep 120'].map((command) => ['Bash', { command }]);
  await claude.start();
  await claude.turn('Begin.');
  await claude.send('Use two tools. [[calls]]');
  await expect.poll(onScreen).toBe(1);
  // The client's hook comes some seconds after its prompt, and is not a second wait.
  await expect.poll(() => Object.values(box.sidecar())).toMatchObject([{ activity: 'waiting' }]);
  const activePane = () => claude.tmux('display-message', '-p', '#{pane_id}').trim();
  claude.tmux('new-window', 'cat');
  expect(activePane()).not.toBe(claude.pane);
  dunstctl('action', '0');
  await expect.poll(activePane).toBe(claude.pane);
  await expect.poll(onScreen).toBe(0);

  await claude.choose('Enter');
  await expect.poll(onScreen).toBe(1);
  await claude.choose('Enter');
  // The second command is still running, so no hook has said that it was allowed.
  await expect.poll(onScreen).toBe(0);
  const told = {
    title: 'Waiting for you in shop-api',
    body: expect.stringMatching(/^“Mock session title” has waited \d+ s for your permission or answer.$/),
  };
  expect(shown()).toMatchObject([told, told]);
});
