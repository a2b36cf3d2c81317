// One service runs for each home, so that nothing is sent twice.
import * as v from 'valibot';
import { pathIn } from '../../../core/store/files/home';
import { acquireLock, type Release } from '../../../core/store/files/lock';
import { isAlive, processStart } from '../../../core/store/files/process';
import { readState, writeState } from '../../../core/store/files/state';
import { removeFile } from '../../../core/store/files/write';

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

function describeInstance(instance: Instance | undefined): string {
  if (!instance) return 'Another Tidemark is already running for this home.';
  return instance.url
    ? `Tidemark is already running as a server (process ${instance.pid}). Its dashboard: ${instance.url}`
    : `Tidemark is already running as the desktop app (process ${instance.pid}). Run "tidemark" to open its window.`;
}

export class AlreadyRunning extends Error {
  constructor(readonly instance: Instance | undefined) {
    super(describeInstance(instance));
  }
}

export function claimHome(home: string, instance: Pick<Instance, 'kind' | 'startedAt' | 'url'>): Release {
  const release = acquireLock(home, 'service', { waitMs: 200 });
  if (!release) throw new AlreadyRunning(runningInstance(home));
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
