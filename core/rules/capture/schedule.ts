// When a waiting job is tried again.

import type { Settings } from '../settings/schema';
import { DAY, HOUR, MINUTE } from '../time';
import type { Environment } from '../values';
import { hasCredentials } from './account';
import type { Job } from './job';

const MAX_ATTEMPTS = 8;
const LONGEST_BACKOFF = 6 * HOUR;
const WAIT_FOR_MODEL = 14 * DAY;

export const backoff = (attempts: number): number => Math.min(5 * MINUTE * 2 ** (attempts - 1), LONGEST_BACKOFF);

export const awaitsModel = (job: Job): boolean => job.isAnnounced === true && job.drafts === undefined;

/** Its record stays. Without this, turning drafting on after a year would send a year of sessions. */
export const isExpired = (job: Job, now: number): boolean => awaitsModel(job) && now - job.at > WAIT_FOR_MODEL;

export const hasGivenUp = (job: Job): boolean => awaitsModel(job) && (job.attempts ?? 0) >= MAX_ATTEMPTS;

export function isDue(job: Job, { settings, env }: { settings: Settings; env: Environment }, now: number): boolean {
  if (awaitsModel(job) && (!settings['notes.use_model'] || hasGivenUp(job) || !hasCredentials(job, env))) return false;
  const wait = (job.nextAt ?? 0) - now;
  // No wait is that long, unless the clock has been set back.
  return wait <= 0 || wait > DAY + HOUR;
}
