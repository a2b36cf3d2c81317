import type { Environment } from '../../core/rules/values';

export function hasDisplay(env: Environment): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** A systemd user unit has the session bus but no display, and WSL shows its notifications in Windows. */
export const canNotify = (env: Environment): boolean =>
  hasDisplay(env) || Boolean(env.DBUS_SESSION_BUS_ADDRESS || env.WSL_DISTRO_NAME);
