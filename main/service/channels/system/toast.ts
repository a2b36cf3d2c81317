// A notification as a helper program takes it.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Failure } from '../../../../core/rules/failures/failure';

export interface Toast {
  id: number;
  title: string;
  message: string;
  /** Their labels. */
  buttons: string[];
  isSilent: boolean;
}

/** How it ended. With none of these, it was dismissed, timed out or was taken back. */
export interface Ending {
  failure?: Failure;
  button?: string;
  isClicked?: boolean;
}

/** Returns what takes it back. */
export type Show = (toast: Toast, onEnd: (ending: Ending) => void) => () => void;

/** A program that comes with node-notifier. A package keeps those beside its archive, where they can be run. */
export function vendored(...path: string[]): string {
  const folder = dirname(createRequire(import.meta.url).resolve('node-notifier/package.json'));
  return join(folder.replace(/\bapp\.asar(?=[\\/])/, '$&.unpacked'), 'vendor', ...path);
}

/** For an error or a helper's standard error. An error's own text repeats the command line, and so a session's title. */
export function failureIn(error: unknown): Failure | undefined {
  const text = String(error instanceof Error ? error.message : (error ?? '')).trim();
  // With buttons, notify-send reports a missing daemon on standard error and still exits 0.
  if (!(error instanceof Error) && !/error|failed/i.test(text)) return undefined;
  if (/not found: notify-send|must be installed|notify-send ENOENT/.test(text)) return { code: 'notify-send-missing' };
  const detail = text.split('\n').at(-1) ?? '';
  return detail.startsWith('Command failed') ? { code: 'notification-unanswered' } : { code: 'quoted', text: detail };
}
