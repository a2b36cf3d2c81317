import { closeSync, openSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { MINUTE, SECOND } from '../../rules/time';
import { errorCode } from '../../rules/values';
import { pathIn } from './home';
import { isFromHere, pidSpace, processStart, stillRuns } from './process';
import { listFolder, statIfExists } from './read';
import { makeFolder, removeFile, sleepSync, uniqueSuffix } from './write';

export type Release = () => void;

export interface Lock extends Release {
  /** Starts its leases afresh. False if one ran out, and the lock has been taken away. */
  renew(): boolean;
}

interface Leases {
  /** After this long a holder counts as hung. Unset, it holds the lock for as long as it lives. */
  leaseMs?: number;
  /** The same for a holder whose life cannot be checked from here, such as one on another machine. */
  unseenLeaseMs?: number;
}

interface LockOptions extends Leases {
  waitMs?: number;
  /** Claims with different scopes do not compete, so that one folder serves any number of sessions. */
  scope?: string;
}

function isAbandoned(folder: string, claim: string, leases: Leases): boolean {
  const { leaseMs = Number.POSITIVE_INFINITY, unseenLeaseMs = 30 * MINUTE } = leases;
  // 0.1.0 reads the first three parts, and writes no fourth.
  const [pid, , pidStart, space] = claim.split('@')[0]?.split('-') ?? [];
  const madeAt = statIfExists(join(folder, claim))?.mtimeMs;
  if (!(Number(pid) > 0) || madeAt === undefined) return true;
  const age = Math.abs(Date.now() - madeAt);
  if (age > leaseMs) return true;
  // Looking for a process in a container takes longer than most locks are held.
  if (age < SECOND / 4 && !isFromHere(space)) return false;
  return !(stillRuns({ pid: Number(pid), pidStart, pidSpace: space }, madeAt) ?? age <= unseenLeaseMs);
}

function renew(claim: string): boolean {
  try {
    utimesSync(claim, new Date(), new Date());
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}

/**
 * Takes a lock across processes, or returns undefined once `waitMs` has passed.
 *
 * Each contender puts a claim named after itself in the lock's folder, and holds the lock if no other live claim is
 * there. A dead holder's claim is removed by its own name, so recovery is immediate and cannot evict a live holder.
 */
export function acquireLock(home: string, name: string, options: LockOptions = {}): Lock | undefined {
  const { waitMs = 0, scope = '' } = options;
  const folder = pathIn(home, 'locks', name);
  const mine = `${uniqueSuffix()}-${processStart(process.pid) ?? ''}-${pidSpace()}@${scope}`;
  const release = (): void => removeFile(join(folder, mine));
  const hasRival = (): boolean =>
    readdirSync(folder).some((claim) => {
      if (claim === mine) return false;
      if (!isAbandoned(folder, claim, options)) return claim.endsWith(`@${scope}`);
      removeFile(join(folder, claim));
      return false;
    });

  makeFolder(folder);
  for (let waited = 0, attempt = 1; ; attempt++) {
    if (!hasRival()) {
      closeSync(openSync(join(folder, mine), 'wx', 0o600));
      if (!hasRival()) return Object.assign(release, { renew: () => renew(join(folder, mine)) });
      release();
    }
    if (waited >= waitMs) return undefined;
    const pause = 1 + Math.random() * Math.min(attempt * 2, 20);
    sleepSync(pause);
    waited += pause;
  }
}

export function isLocked(home: string, name: string, leases: Leases): boolean {
  const folder = pathIn(home, 'locks', name);
  return listFolder(folder).some((claim) => !isAbandoned(folder, claim, leases));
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
