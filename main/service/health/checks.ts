// What the app and `doctor` both check, besides `agentStatus`. What only a running service can know, it passes on.

import { failureOf } from '../../../core/rules/failures/failed';
import type { Failure } from '../../../core/rules/failures/failure';
import { DAY, toIso } from '../../../core/rules/time';
import { pathIn } from '../../../core/store/files/home';
import { latestFailing } from '../../../core/store/files/log';
import { writeAtomic } from '../../../core/store/files/write';

/** Hooks cannot report a disk that they cannot write to, so it is tried for them. */
function home(path: string, now: number): Failure | undefined {
  try {
    writeAtomic(pathIn(path, 'cache', 'write-test'), toIso(now));
    return undefined;
  } catch (error) {
    const cause = failureOf(error);
    // The test file's own name would tell the user nothing.
    const withoutPath: Failure = cause.code === 'system' ? { ...cause, path: undefined } : cause;
    return { code: 'home-unwritable', home: path, cause: withoutPath };
  }
}

function hooks(path: string, now: number): Failure | undefined {
  const failing = latestFailing(path);
  return failing && now - failing.at < DAY ? { code: 'background-failed', ...failing } : undefined;
}

/** By the id of the problem that each raises. */
export const CHECKS = { home, hooks };
