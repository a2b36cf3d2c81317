// Works through the queue. Every step can be repeated, so a worker may be killed at any point.

import { agentById } from '../../agents';
import type { Agent } from '../../agents/common/agent';
import type { Job } from '../../rules/capture/job';
import { backoff, isDue, isExpired } from '../../rules/capture/schedule';
import { failureOf, hasFailed, stackOf } from '../../rules/failures/failed';
import { type Clock, MINUTE } from '../../rules/time';
import type { Surroundings } from '../../store/files/home';
import { pathIn } from '../../store/files/home';
import { acquireLock } from '../../store/files/lock';
import type { Log } from '../../store/files/log';
import { statIfExists } from '../../store/files/read';
import { sweepTemporaryFiles } from '../../store/files/write';
import { fileDrafts } from '../../store/notes/file-notes';
import { notesDir, recentNotes } from '../../store/notes/library';
import { updateNoteIndex } from '../../store/notes/note-index';
import { projectOfWork } from '../../store/projects/identify';
import type { Place } from '../../store/projects/projects';
import { placeOf } from '../../store/projects/projects';
import { recoverJobs, removeJob, saveJob } from '../../store/queue/jobs';
import { announce, writeRecord } from './record';
import { askForDrafts } from './write-notes';

const TITLES_SHOWN_TO_MODEL = 60;

export interface Worker {
  home: string;
  /** Read afresh for each job, so that turning drafting off stops a long queue. */
  surroundings(): Surroundings;
  clock: Clock;
  agents: readonly Agent[];
  log: Log;
  /** The user asked, so waiting jobs are tried at once. */
  isRetry: boolean;
}

/** Each step returns the job as it should be saved, or nothing when it is finished. */
type Step = (place: Place, job: Job, worker: Worker) => Job | undefined;

const advanced = (job: Job, progress: Partial<Job>): Job => ({
  ...job,
  attempts: 0,
  failure: undefined,
  nextAt: undefined,
  ...progress,
});

const record: Step = (place, job, { agents, log }) => {
  if (job.recorded) {
    announce(place, job, job.recorded);
    return job.recorded.needsModel ? advanced(job, { isAnnounced: true }) : undefined;
  }
  const agent = agentById(job.agent, agents);
  if (agent.storage.end({ id: job.sessionId, path: job.transcriptPath }) === undefined)
    return void log.error({ code: 'transcript-deleted', path: job.transcriptPath });
  const recorded = writeRecord(place, job, agent);
  return recorded && advanced(job, { recorded, summary: undefined });
};

const draft: Step = (place, job, { agents, clock }) => {
  const known = recentNotes(notesDir(place), place.project, TITLES_SHOWN_TO_MODEL);
  if (!job.drafts) {
    // Deleting a record also withdraws it from the model.
    const isWanted = job.recorded && statIfExists(job.recorded.path);
    return isWanted ? advanced(job, { drafts: askForDrafts(place, job, known, agents, clock()) }) : undefined;
  }
  fileDrafts(place, job, job.drafts, known);
  updateNoteIndex(place);
  return undefined;
};

/** Returns whether the job got any further. */
function tryStep(worker: Worker, job: Job, step: Step): boolean {
  const { home, clock } = worker;
  const attempts = (job.attempts ?? 0) + 1;
  try {
    // Saved first, so that a step that kills its worker is counted too.
    saveJob(home, { ...job, attempts });
    const next = step(placeOf(worker.surroundings(), projectOfWork(home, job)), job, worker);
    if (next) saveJob(home, next);
    else removeJob(home, job.key);
    return true;
  } catch (error) {
    if (stackOf(error)) worker.log.caught(error);
    const wait = hasFailed(error, 'over-daily-limit')
      ? { nextAt: new Date(clock()).setHours(24, 0, 0, 0) }
      : { attempts, nextAt: clock() + backoff(attempts) };
    saveJob(home, { ...job, ...wait, failure: failureOf(error) });
    return false;
  }
}

/** One worker at a time runs a stage. Returns whether any job got further. */
function runStage(worker: Worker, name: string, isInStage: (job: Job) => boolean, step: Step, waitMs: number): boolean {
  const { home, clock, isRetry, log } = worker;
  const failed = new Set<string>();
  const nextJob = (): Job | undefined => {
    const { settings, env } = worker.surroundings();
    const isReady = (job: Job): boolean =>
      isDue(isRetry ? { ...job, attempts: 0, nextAt: 0 } : job, { settings, env }, clock());
    return recoverJobs(home, log.error).find((job) => isInStage(job) && !failed.has(job.key) && isReady(job));
  };
  let hasProgressed = false;
  // Looking again after the lock is released catches a job whose own worker found it held.
  while (nextJob()) {
    const release = acquireLock(home, name, { waitMs });
    if (!release) break;
    try {
      for (let job = nextJob(); job; job = nextJob()) {
        if (tryStep(worker, job, step)) hasProgressed = true;
        else failed.add(job.key);
      }
    } finally {
      release();
    }
  }
  return hasProgressed;
}

/** Records have a stage and a lock of their own, so that they never wait for a slow model. */
export const recordQueued = (worker: Worker): boolean =>
  runStage(worker, 'capture-record', (job) => !job.isAnnounced, record, MINUTE);

export function draftQueued(worker: Worker): boolean {
  const { home, clock, log } = worker;
  for (const job of recoverJobs(home, log.error)) if (isExpired(job, clock())) removeJob(home, job.key);
  sweepTemporaryFiles(pathIn(home, 'capture', 'queue'), clock());
  return runStage(worker, 'capture-draft', (job) => job.isAnnounced === true, draft, 200);
}
