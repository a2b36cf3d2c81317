import { execFileSync } from 'node:child_process';
import { _electron } from '@playwright/test';
import { ROOT } from '../../testing/sandbox';
import { program } from './programs';

export const desktopEnv = () => {
  const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = process.env;
  return { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, ELECTRON_OVERRIDE_DIST_PATH: program('electron') };
};

export const launchElectron = (env, { args = [ROOT], executablePath = program('electron', 'electron') } = {}) =>
  _electron.launch({ executablePath, args, env: { ...desktopEnv(), ...env }, colorScheme: null });

export const dunstctl = (...args) => execFileSync('dunstctl', args, { encoding: 'utf8' });
export const xdotool = (...args) => execFileSync('xdotool', args.map(String), { encoding: 'utf8' });

/** Closes what is on screen, and reads back everything that the daemon has shown since `since`, newest first. */
export function notifications(since = 0) {
  dunstctl('close-all');
  const [history] = JSON.parse(dunstctl('history')).data;
  const all = history.map((entry) => ({
    id: entry.id.data,
    app: entry.appname.data,
    title: entry.summary.data,
    body: entry.body.data,
  }));
  return all.filter(({ id }) => id > since);
}

/** Returns a function that lists the notifications shown from now on. */
export function watchNotifications() {
  const since = Math.max(0, ...notifications().map(({ id }) => id));
  return () => notifications(since);
}
