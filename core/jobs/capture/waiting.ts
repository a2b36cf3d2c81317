// The queue as the app and the command line see it.

import type { Job } from '../../rules/capture/job';
import {
  awaitsModel,
  type Drafter,
  hasGivenUp,
  isExpired,
  isWorthRetrying,
  killsWorkers,
  obstacleTo,
} from '../../rules/capture/schedule';
import { allOf, type Failure, type ReportFailure } from '../../rules/failures/failure';
import type { CaptureQueue } from '../../rules/notes/note';
import type { Surroundings } from '../../store/files/home';
import { isOutOfReach, recordPathNow } from '../../store/files/notes-folder';
import { statIfExists } from '../../store/files/read';
import { readJobs } from '../../store/queue/jobs';
import { loadSettings } from '../../store/settings/load';

/** Deleting a record also withdraws it from the model. */
export function isWithdrawn(job: Job, where: Surroundings): boolean {
  const path = job.recorded?.path;
  return awaitsModel(job) && !(path && (statIfExists(recordPathNow(where, path)) || isOutOfReach(where, path)));
}

export const isObsolete = (job: Job, where: Surroundings, now: number): boolean =>
  isExpired(job, now) || isWithdrawn(job, where);

export const drafterIn = ({ home, env }: Pick<Surroundings, 'home' | 'env'>, isApp: boolean): Drafter => ({
  ...loadSettings(home, env),
  env,
  isApp,
});

function describeJob(job: Job, drafter: Drafter, now: number): CaptureQueue['jobs'][number] {
  const { key, sessionId, at, recorded } = job;
  const obstacle = obstacleTo(job, drafter);
  const last: Failure | undefined = killsWorkers(job) ? { code: 'kills-worker' } : job.failure;
  return {
    key,
    sessionId,
    at,
    title: recorded?.title,
    isRecorded: recorded !== undefined,
    failure: obstacle?.code === 'drafting-off' ? obstacle : allOf([last ?? [], obstacle ?? []].flat()),
    nextAt: obstacle || hasGivenUp(job) ? undefined : job.nextAt,
    canRetry: last !== undefined && isWorthRetrying(job, drafter, now),
  };
}

/** Oldest first, each with why the app has not finished it. */
export function waitingJobs(where: Surroundings, now: number, report?: ReportFailure): CaptureQueue['jobs'] {
  const drafter = drafterIn(where, true);
  return readJobs(where.home, report)
    .filter((job) => !isWithdrawn(job, where))
    .map((job) => describeJob(job, drafter, now));
}
