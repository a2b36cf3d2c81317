// One service runs for each home, so that nothing is sent twice.

import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { Failed } from '../../../core/rules/failures/failed';
import { pathIn } from '../../../core/store/files/home';
import { acquireLock, type Release } from '../../../core/store/files/lock';
import { isAlive, processStart } from '../../../core/store/files/process';
import { readState, writeState } from '../../../core/store/files/state';
import { removeFile } from '../../../core/store/files/write';

const CLAIM_TRIES = 10;

const Instance = v.object({
  kind: v.picklist(['desktop', 'server']),
  pid: v.number(),
  pidStart: v.optional(v.string()),
  startedAt: v.number(),
  url: v.optional(v.string()),
});

export type Instance = v.InferOutput<typeof Instance>;

export function runningInstance(home: string): Instance | undefined {
  try {
    const instance = v.parse(Instance, readState(pathIn(home, 'service')));
    return isAlive(instance.pid, instance.pidStart) ? instance : undefined;
  } catch {
    // The lock decides who runs. This file only describes the holder.
    return undefined;
  }
}

export const alreadyRunning = (instance: Instance | undefined): Failed =>
  new Failed({ code: 'already-running', pid: instance?.pid, url: instance?.url });

/** Two that start together can each step back for the other, so a refusal is not believed at once. */
export async function claimHome(
  home: string,
  instance: Pick<Instance, 'kind' | 'startedAt' | 'url'>,
): Promise<Release> {
  let claim = acquireLock(home, 'service');
  for (let tries = 0; !claim && tries < CLAIM_TRIES; tries++) {
    await sleep(Math.random() * 40);
    claim = acquireLock(home, 'service');
  }
  if (!claim) throw alreadyRunning(runningInstance(home));
  const release = claim;
  try {
    writeState(pathIn(home, 'service'), { ...instance, pid: process.pid, pidStart: processStart(process.pid) });
  } catch {
    // On a full disk the lock still holds, and the service reports the disk.
  }
  return () => {
    removeFile(pathIn(home, 'service'));
    release();
  };
}
