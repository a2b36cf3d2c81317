// The served dashboard in a real Chromium with a window, whose notifications reach the desktop's daemon.
import { hostname } from 'node:os';
import { chromium } from '@playwright/test';
import { BIN } from '../testing/sandbox';
import { startServer } from '../testing/server';
import { dunstctl, watchNotifications } from './rig/desktop';
import { expect, test } from './rig/fixtures';

const SERVE = [process.execPath, [BIN, 'serve']];
const onScreen = () => Number(dunstctl('count', 'displayed'));

test('one of its tabs shows a reminder, which a click follows and a reply withdraws', async ({ box }) => {
  box.cli(['install']);
  box.configure({ nudge: { idle_ms: 1000, when_waiting: true, waiting_ms: 1000 } });
  const shown = watchNotifications();
  const server = await startServer(...SERVE, { env: box.env });
  // Notifications are refused in a private window, which is what a plain launch gives.
  const browser = await chromium.launchPersistentContext(`${box.root}/browser`, {
    executablePath: '/usr/bin/chromium',
    headless: false,
  });
  try {
    await browser.grantPermissions(['notifications']);
    const [page, other] = [await browser.newPage(), await browser.newPage()];
    for (const tab of [page, other]) await tab.goto(`${server.url}#/settings`);
    await expect(page).toHaveTitle(`Tidemark on ${hostname()}`);
    await expect(page.getByRole('navigation')).toContainText(hostname());
    await expect(page.getByRole('alert')).toContainText('No reminder can reach you');
    const toggle = (tab) => tab.getByRole('switch', { name: 'Notify me in this browser' });
    await toggle(other).click();
    await expect(toggle(page)).toBeChecked();
    await expect(page.getByRole('alert')).toBeHidden();

    // Whichever tab was showing them, the one that is left takes over.
    await other.close();
    box.finishTurn('a', 300_000, { title: 'Refunds <b>& more' });
    await expect.poll(onScreen).toBe(1);
    await expect.poll(() => box.json('status').sessions[0].nudge).toBe('cooldown');
    dunstctl('action', '0');
    await expect(page).toHaveURL(/#\/sessions\/a$/);
    await expect.poll(onScreen).toBe(0);

    box.hook('Notification', 'a', { notification_type: 'permission_prompt' });
    await expect.poll(onScreen).toBe(1);
    box.finishTurn('a', 301_000);
    await expect.poll(onScreen).toBe(0);
    expect(shown().toReversed()).toMatchObject([
      {
        title: 'Time to compact in shop-api [1/4]',
        body: expect.stringMatching(`Refunds <b>& more[^]*On ${hostname()}`),
      },
      { title: 'Waiting for you in shop-api' },
    ]);

    await page.getByRole('link', { name: 'Settings' }).click();
    await toggle(page).click();
    await expect(page.getByRole('alert')).toContainText('No reminder can reach you');
  } finally {
    await browser.close();
    await server.stop();
  }
});

test('replacing the token moves this tab, and shuts out the others', async ({ box, serve }) => {
  const { page, url } = await serve(...SERVE, { env: box.env });
  const other = await (await page.context().browser().newContext()).newPage();
  await other.goto(url);
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('switch', { name: 'Notify me in this browser' }).click();
  await expect(page.getByText('The browser blocks them.')).toBeVisible();
  await page.getByRole('button', { name: 'Replace the token' }).dblclick();
  await page.getByRole('button', { name: 'Replace it' }).dblclick();
  await expect(page).not.toHaveURL(new RegExp(url));
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible();
  expect(box.cli(['status']).stdout).toContain(page.url().split('#')[0]);
  await expect(other.getByRole('alert')).toContainText('is lost');
  expect((await other.reload()).status()).toBe(403);
});

test('a long machine name can be read in a narrow window', async ({ box, serve }) => {
  const { page } = await serve(...SERVE, { env: box.env });
  const name = page.getByTitle('Served by').locator('span');
  await name.evaluate((span) => span.replaceChildren('build-07.office.example'));
  for (const width of [380, 445, 560]) {
    await page.setViewportSize({ width, height: 600 });
    expect(await name.evaluate((span) => span.scrollWidth - span.clientWidth)).toBe(0);
  }
});
