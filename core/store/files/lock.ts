import { closeSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { pathIn } from './home';
import { isAlive, processStart, sinceBoot } from './process';
import { statIfExists } from './read';
import { makeFolder, removeFile, sleepSync, uniqueSuffix } from './write';

export type Release = () => void;

interface LockOptions {
  waitMs?: number;
  /** After this long a holder counts as hung. Unset, it holds the lock for as long as it lives. */
  leaseMs?: number;
  /** Claims with different scopes do not compete, so that one folder serves any number of sessions. */
  scope?: string;
}

function isAbandoned(folder: string, claim: string, leaseMs: number): boolean {
  const [pid, , start] = claim.split(/[-@]/);
  if (!(Number(pid) > 0) || !isAlive(Number(pid), start)) return true;
  const age = Date.now() - (statIfExists(join(folder, claim))?.mtimeMs ?? Number.NEGATIVE_INFINITY);
  // Where start times are unknown, a claim from before the last boot names some other process.
  return Math.abs(age) > leaseMs || (!start && age > sinceBoot());
}

/**
 * Takes a lock across processes, or returns undefined once `waitMs` has passed.
 *
 * Each contender puts a claim named after itself in the lock's folder, and holds the lock if no other live claim is
 * there. A dead holder's claim is removed by its own name, so recovery is immediate and cannot evict a live holder.
 */
export function acquireLock(home: string, name: string, options: LockOptions = {}): Release | undefined {
  const { waitMs = 0, scope = '', leaseMs = Number.POSITIVE_INFINITY } = options;
  const folder = pathIn(home, 'locks', name);
  const mine = `${uniqueSuffix()}-${processStart(process.pid) ?? ''}@${scope}`;
  const release = (): void => removeFile(join(folder, mine));
  const hasRival = (): boolean =>
    readdirSync(folder).some((claim) => {
      if (claim === mine) return false;
      if (!isAbandoned(folder, claim, leaseMs)) return claim.endsWith(`@${scope}`);
      removeFile(join(folder, claim));
      return false;
    });

  makeFolder(folder);
  for (let waited = 0, attempt = 1; ; attempt++) {
    if (!hasRival()) {
      closeSync(openSync(join(folder, mine), 'wx', 0o600));
      if (!hasRival()) return release;
      release();
    }
    if (waited >= waitMs) return undefined;
    const pause = 1 + Math.random() * Math.min(attempt * 2, 20);
    sleepSync(pause);
    waited += pause;
  }
}

/** Runs a short read-modify-write. */
export function withLock<Result>(home: string, name: string, work: () => Result): Result {
  const release = acquireLock(home, name, { waitMs: 4000, leaseMs: 30_000 });
  if (!release) throw new Failed({ code: 'lock-held', lock: name });
  try {
    return work();
  } finally {
    release();
  }
}
