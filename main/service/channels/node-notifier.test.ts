import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { HOUR } from '../../../core/rules/time';
import { IS_WINDOWS } from '../../../testing/sandbox';
import { sandbox, startService } from '../../../testing/unit';
import { notifyThrough } from './node-notifier';
import { askToNotify, macPermission, permissionIn } from './system/mac-permission';
import { endingOf, snoreToast } from './system/snore-toast';
import { vendored } from './system/toast';

const DISABLED = 'Notifications are disabled\nReason: DisabledForUser';

const report = (authorization, style = 'banners') =>
  `  authorization       ${authorization}\n  alerts              enabled\n  alert style         ${style}\n  critical alerts     disabled\n`;

/** Stands in for another system's helper, and keeps the arguments of each call. */
function program(box, script) {
  const path = box.write(join(box.bin, 'helper'), `#!/bin/sh\necho "$*" >> "$0.calls"\n${script}\n`);
  chmodSync(path, 0o700);
  return { path, calls: () => box.read(`${path}.calls`).trim().split('\n') };
}

test.each([
  ['a failure on Windows', 4_294_967_295, '', '', { failure: { code: 'notification-unanswered' } }],
  ['a failure under WSL', 255, '', '', { failure: { code: 'notification-unanswered' } }],
  ['a program that is missing', 'ENOENT', '', '', { failure: { code: 'notification-unanswered' } }],
  ['notifications that are off', 0, '', DISABLED, { failure: { code: 'notifications-off' } }],
  ['a click', 0, '', '', { isClicked: true }],
  ['a timeout', 3, '', '', { isClicked: false }],
  ['a button', 4, 'Cancel\r\n', '', { isClicked: false, button: 'Cancel' }],
])('SnoreToast’s exit tells of %s', (_, code, stdout, stderr, expected) => {
  expect(endingOf(code, stdout, stderr)).toEqual(expected);
});

test.each([
  [report('authorized'), 'given'],
  [report('authorized', 'none'), 'refused'],
  [report('provisional'), 'refused'],
  [report('denied'), 'refused'],
  [report('not requested yet', 'none'), 'unasked'],
  ['', 'unknown'],
])('terminal-notifier’s report tells whether a notification would be seen (%#)', (text, expected) => {
  expect(permissionIn(text)).toBe(expected);
});

test('node-notifier has the programs that are run directly', () => {
  expect(existsSync(vendored('snoreToast', 'snoretoast-x64.exe'))).toBe(true);
  expect(existsSync(vendored('mac.noindex/terminal-notifier.app/Contents/MacOS/terminal-notifier'))).toBe(true);
});

describe.skipIf(IS_WINDOWS)('with a script for a helper', () => {
  async function remindThrough(box, helper) {
    const fallback = vi.fn();
    const notifiers = [(notice) => notifyThrough({ patience: HOUR, ...helper }, notice, true), fallback];
    box.finishTurn('a', 300_000);
    const running = await startService(box, { host: { notifiers } });
    await running.after(HOUR);
    return { ...running, fallback };
  }

  test('a toast that Windows refuses is not delivered, and no other way is tried', async () => {
    const box = sandbox();
    const { path, calls } = program(box, `echo '${DISABLED}' >&2`);
    const { session, problems, routes, fallback } = await remindThrough(box, { show: snoreToast('the.app', path) });
    expect(calls()[0]).toMatch(/^-appID the\.app -t /);
    expect(session('a').nudge.rungs).toBe(0);
    expect(problems()).toContain('notification settings forbid it');
    expect([routes, fallback.mock.calls]).toEqual([[], []]);
  });

  test('a toast’s button works', async () => {
    const box = sandbox();
    const { path } = program(box, 'echo Open; exit 4');
    const { session, routes } = await remindThrough(box, { show: snoreToast(undefined, path) });
    expect(session('a').nudge.rungs).toBe(1);
    expect(routes).toEqual(['sessions/a']);
  });

  test('on macOS a reminder never asks for permission, and does not count without it', async () => {
    const box = sandbox();
    const { path } = program(box, `echo '${report('not requested yet')}'; exit 3`);
    const show = vi.fn();
    const { session, problems, fallback } = await remindThrough(box, { show, permission: () => macPermission(path) });
    expect([show.mock.calls, fallback.mock.calls]).toEqual([[], []]);
    expect(session('a').nudge.rungs).toBe(0);
    expect(problems()).toContain('choose Allow');
  });

  test('only macOS is asked, and only if it has not been', async () => {
    const box = sandbox();
    const { path, calls } = program(box, `echo '${report('denied')}'`);
    await askToNotify('linux', path);
    await askToNotify('darwin', path);
    program(box, `echo '${report('not requested yet')}'`);
    await askToNotify('darwin', path);
    await expect
      .poll(calls, { timeout: 30_000 })
      .toEqual(['-diagnose', '-diagnose', expect.stringContaining('-message')]);
  });
});
