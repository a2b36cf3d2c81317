// macOS asks at the first notification, and takes a question that is left unanswered for a no. terminal-notifier
// waits meanwhile, just as it does with a notification on screen. So no reminder may be the first.
import { execFile } from 'node:child_process';
import { SECOND } from '../../../../core/rules/time';
import { vendored } from './toast';

export type Permission = 'given' | 'unasked' | 'refused' | 'unknown';

const terminalNotifier = (): string =>
  vendored('mac.noindex', 'terminal-notifier.app', 'Contents', 'MacOS', 'terminal-notifier');

/** Reads the report of `terminal-notifier -diagnose`. */
export function permissionIn(report: string): Permission {
  const status = /^ *authorization +(.*)/m.exec(report)?.[1];
  if (!status) return 'unknown';
  if (status === 'not requested yet') return 'unasked';
  const isHidden = /^ *(alerts +disabled|alert style +none)/m.test(report);
  return status === 'authorized' && !isHidden ? 'given' : 'refused';
}

export const macPermission = (program = terminalNotifier()): Promise<Permission> =>
  new Promise((resolve) =>
    execFile(program, ['-diagnose'], { timeout: 10 * SECOND }, (_, report) => resolve(permissionIn(report))),
  );

/** For a moment when the user is there. Resolves to how things stood, without waiting for the answer. */
export async function askToNotify(platform: NodeJS.Platform, program?: string): Promise<Permission> {
  if (platform !== 'darwin') return 'given';
  const permission = await macPermission(program);
  const greeting = ['-title', 'Tidemark', '-message', 'Reminders will appear here.'];
  if (permission === 'unasked') execFile(program ?? terminalNotifier(), greeting, () => {});
  return permission;
}
