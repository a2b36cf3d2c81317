// Nothing that Tidemark does may hold up an agent's turn, or its own tray.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { acquireLock } from '../core/store/files/lock';
import { expect, test } from './rig/fixtures';

for (const client of ['current', 'older'])
  test(`on the ${client} client, turns go on while a Stop hook is stuck`, async ({ box, api, claude }) => {
    if (client === 'older') claude.useOlderClient();
    box.cli(['install']);
    const [hook, started] = [
      join(box.home, 'agents/claude-code/marketplace/tidemark/hooks/stop.cjs'),
      join(box.root, 'started'),
    ];
    const released = join(box.root, 'released');
    // It marks its start and its end, and ends only when the test lets it.
    box.write(
      hook,
      `const fs = require('node:fs');
    fs.appendFileSync(${JSON.stringify(started)}, 'x');
    process.on('SIGTERM', () => process.exit(fs.writeFileSync(${JSON.stringify(released)}, 'killed')));
    setInterval(() => fs.existsSync(${JSON.stringify(released)}) && process.exit(), 50);`,
    );
    await claude.start();
    await claude.turn('One.');
    await claude.turn('Two.');
    await expect.poll(() => box.read(started)).toBe('xx');
    expect(existsSync(released)).toBe(false);
    box.write(released, '');
    await claude.turn('Three.');
    expect(api.ofKind('text')).toHaveLength(3);
    expect(claude.screen()).not.toMatch(/hook/i);
  });

test('a headless run reaches the sidecar with its size and window, and can leave a handoff', async ({
  box,
  api,
  claude,
}) => {
  box.cli(['install']);
  api.reply = () => '<handoff>From a script.</handoff>';
  await claude.ask('Hello. [[ctx=50000]]');
  expect(Object.values(box.sidecar())).toMatchObject([
    { context_tokens: 50_000, context_window: 1_000_000, activity: 'ended' },
  ]);
  expect(box.json('memory').text).not.toContain('From a script.');
  await claude.ask('/tidemark:remember');
  expect(box.json('memory').text).toContain('From a script.');
});

test('so does one on a client from before plugin modules', async ({ box, claude }) => {
  claude.useOlderClient();
  box.cli(['install']);
  await claude.ask('Hello. [[ctx=50000]]');
  expect(Object.values(box.sidecar())).toMatchObject([{ context_tokens: 50_000, activity: 'ended' }]);
});

test('/remember works on a client from before plugin modules, and its notice stays out of the conversation', async ({
  box,
  api,
  claude,
}) => {
  claude.useOlderClient();
  box.cli(['install']);
  api.reply = (prompt) => (prompt.includes('Write a handoff') ? '<handoff>Next: refunds.</handoff>' : '');
  await claude.start();
  await claude.send('/remember the refunds');
  await claude.sees('Tidemark saved the handoff');
  await claude.turn('Go on.');
  expect(api.ofKind('text').at(-1).text).not.toContain('Tidemark saved');
});

test('the window follows sessions while a command waits for a lock', async ({ box, launch }) => {
  box.finishTurn('a', 1000);
  const { page } = await launch();
  await page.getByRole('link', { name: 'Fix the checkout flow' }).click();
  const release = acquireLock(box.home, 'config', { waitMs: 1000 });
  const toggle = page.getByRole('switch', { name: 'Compact for me when idle' });
  await toggle.click();
  box.finishTurn('a', 2000);
  await expect(page.getByRole('article')).toContainText('2,000');
  release();
  await expect(toggle).toBeChecked();
});

test('quitting lets a command that is under way finish', async ({ box, launch }) => {
  const { app, page } = await launch();
  await expect(page.getByText('No sessions yet')).toBeVisible();
  const release = acquireLock(box.home, 'config', { waitMs: 1000 });
  await page.evaluate(() => {
    void window.tidemark.call('settings.set', { key: 'nudge.enabled', value: false });
    return window.tidemark.call('snapshot');
  });
  setTimeout(release, 500);
  await app.close();
  expect(JSON.parse(box.read(box.home, 'config.json')).nudge).toEqual({ enabled: false });
});
