import { spawn, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { BIN, ROOT } from '../testing/sandbox';
import { desktopEnv } from './rig/desktop';
import { expect, test } from './rig/fixtures';
import { program } from './rig/programs';

test('with the app closed, hooks and the status line outlive the Node that installed them', async ({ box, claude }) => {
  const versions = join(box.user, '.nvm', 'versions', 'node');
  const node = join(versions, 'v20.20.0', 'bin', 'node');
  mkdirSync(dirname(node), { recursive: true });
  copyFileSync(process.execPath, node);
  rmSync(join(box.bin, 'node'));
  // No other Node is within the client's reach, wherever this machine keeps its own.
  box.write(join(box.bin, 'node'), '#!/bin/sh\nexit 1\n');
  spawnSync('chmod', ['+x', join(box.bin, 'node')]);
  box.env.PATH = [dirname(node), box.env.PATH].join(delimiter);
  expect(spawnSync(node, [BIN, 'install', '--statusline'], { env: box.env }).status).toBe(0);
  await claude.start();
  await claude.turn('Begin. [[ctx=50000]]');
  await claude.sees('50k of');

  renameSync(join(versions, 'v20.20.0'), join(versions, 'v24.1.0'));
  await claude.turn('After an upgrade. [[ctx=60000]]');
  await claude.sees('60k of');
  await expect.poll(() => Object.values(box.sidecar())).toMatchObject([{ context_tokens: 60_000 }]);
  await claude.send('/pin Keep the plan');
  await claude.sees('Pinned');
  expect(box.cli(['doctor']).status).toBe(0);
  expect(claude.screen()).not.toMatch(/error|fail/i);

  rmSync(versions, { recursive: true });
  await claude.turn('With none left. [[ctx=70000]]');
  await claude.compact();
  expect(claude.screen()).not.toMatch(/error|fail|not found/i);
  await claude.exit();
});

test('Reconnect is offered only where it helps, and each warning goes with its cause', async ({ box, serve }) => {
  box.cli(['install']);
  const settings = join(box.claudeDir, 'settings.json');
  box.write(settings, { disableAllHooks: true });
  const { page } = await serve(process.execPath, [BIN, 'serve'], { env: box.env });
  const alert = (text) => page.getByRole('alert').filter({ hasText: text });
  await expect(alert('disableAllHooks')).toContainText('Remove that setting');
  await expect(page.getByRole('button', { name: 'Reconnect' })).toHaveCount(0);
  await expect(alert('Set up Lark')).toBeVisible();

  box.write(settings, {});
  box.configure({ nudge: { enabled: false } });
  await page.getByRole('button', { name: 'Reconnect' }).dblclick();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a login item that is no longer wanted removes itself, and neither uninstalling nor the demo leaves a secret in the real keyring', async ({
  box,
  launch,
  serve,
}) => {
  const env = { ...box.env, ...desktopEnv() };
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  keyring.stdin.end('password');
  const bus = (...args) => spawnSync('dbus-send', ['--print-reply', ...args], { encoding: 'utf8' });
  const secrets = () =>
    bus(
      '--dest=org.freedesktop.secrets',
      '/org/freedesktop/secrets',
      'org.freedesktop.Secret.Service.SearchItems',
      'dict:string:string:service,Tidemark Lark app secret',
    ).stdout.match(/object path/g) ?? [];
  try {
    const owner = ['org.freedesktop.DBus.GetNameOwner', 'string:org.freedesktop.secrets'];
    await expect.poll(() => bus('--dest=org.freedesktop.DBus', '/', ...owner).status).toBe(0);
    box.configure({ app: { start_at_login: true }, lark: { enabled: true } });
    const { app, page } = await launch();
    await page.getByRole('link', { name: 'Settings' }).click();
    await page.getByLabel('App secret').fill('a secret');
    await page.getByRole('button', { name: 'Save secret' }).click();
    await expect(page.getByText('Saved in the system keyring.')).toBeVisible();
    await app.close();

    const item = join(box.user, '.config/autostart/tidemark.desktop');
    expect([existsSync(item), secrets().length]).toEqual([true, 1]);
    box.configure({});
    const atLogin = [ROOT, '--hidden', '--no-sandbox'];
    expect(spawnSync(program('electron', 'electron'), atLogin, { env, timeout: 30_000 }).error).toBeUndefined();
    expect(existsSync(item)).toBe(false);

    expect(box.cli(['uninstall'], { env }).stdout).toContain('removed from the system keyring');
    expect(secrets()).toEqual([]);

    const demo = await serve(process.execPath, [BIN, 'demo'], { env: { ...env, DISPLAY: undefined } });
    await demo.page.getByRole('link', { name: 'Settings' }).click();
    await demo.page.getByRole('switch', { name: 'Send reminders to Lark' }).click();
    await demo.page.getByLabel('App secret').fill('a secret');
    await demo.page.getByRole('button', { name: 'Save secret' }).click();
    await expect.poll(secrets).toHaveLength(1);
    await demo.stop();
    expect(secrets()).toEqual([]);
  } finally {
    keyring.kill();
  }
});
