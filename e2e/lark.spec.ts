import { spawn, spawnSync } from 'node:child_process';
import { LARK_SECRET } from '../testing/lark-mock';
import { BIN } from '../testing/sandbox';
import { desktopEnv } from './rig/desktop';
import { expect, test } from './rig/fixtures';

async function setUpLark(page) {
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('switch', { name: 'Send reminders to Lark' }).click();
  await page.getByRole('textbox', { name: 'App id' }).fill('cli_test');
  await page.getByRole('textbox', { name: 'Owner' }).fill('me@example.com');
  await page.getByLabel('App secret').fill(LARK_SECRET);
  await page.getByRole('button', { name: 'Save secret' }).click();
  await expect(page.getByRole('button', { name: 'Remove secret' })).toBeVisible();
  await page.getByRole('button', { name: 'Send test', exact: true }).click();
  await expect(page.getByText('Lark accepted the message.')).toBeVisible();
}

test('in the app, the secret goes into the real keyring', async ({ box, lark, launch }) => {
  const env = { ...box.env, ...desktopEnv() };
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  keyring.stdin.end('password');
  try {
    box.configure({ lark: { base_url: lark.url } });
    // Started any earlier, the app would have the bus start a second, locked keyring.
    const owner = [
      '--print-reply',
      '--dest=org.freedesktop.DBus',
      '/',
      'org.freedesktop.DBus.GetNameOwner',
      'string:org.freedesktop.secrets',
    ];
    await expect.poll(() => spawnSync('dbus-send', owner).status).toBe(0);
    const { page } = await launch();
    await setUpLark(page);
    await expect(page.getByText('Saved in the system keyring.')).toBeVisible();
    expect(box.read(box.home, 'lark-secret.json')).not.toContain(LARK_SECRET);
    expect(lark.messages).toMatchObject([{ to: 'me@example.com' }]);
  } finally {
    keyring.kill();
  }
});

test('on a server without a keyring, the page warns, and says when the server has gone', async ({
  box,
  lark,
  serve,
}) => {
  box.configure({ lark: { base_url: lark.url } });
  const { page, stop } = await serve(process.execPath, [BIN, 'serve'], { env: box.env });
  await setUpLark(page);
  await expect(page.getByText('saved unencrypted')).toBeVisible();
  await stop();
  await expect(page.getByRole('alert')).toContainText('is lost');
});
