// The capture queue: one file for each span that is not finished yet.

import type { Draft } from '../../rules/capture/draft';
import type { Environment } from '../../rules/values';
import { pathIn } from '../files/home';
import { listFolder } from '../files/read';
import { recoverState, writeState } from '../files/state';
import { removeFile } from '../files/write';
import type { Watermark } from '../sessions/watermark';

export interface Job {
  /** `<session>-compact-<time>` or `<session>-end-<bytes>`, so that the two kinds never collide. */
  key: string;
  trigger: 'compact' | 'end';
  agent: string;
  sessionId: string;
  transcriptPath: string;
  cwd: string;
  at: number;
  /** The transcript's size when the job was made. */
  end: number;
  summary?: string;
  model?: string;
  /** The session's PATH, and its variables that choose an account or a server. Never a credential. */
  env: Environment;
  /** A stamp of each of its credential variables. A worker that lacks one would be sending through another account. */
  credentials?: string[];
  /** Set once the record is on disk. */
  recorded?: { path: string; title: string; gist: string; watermark: Watermark; needsModel: boolean };
  /** Set once the watermark has moved and now.md has its line. */
  isAnnounced?: boolean;
  drafts?: Draft[];
  attempts?: number;
  cause?: string;
  nextAt?: number;
}

const jobPath = (home: string, key: string): string => pathIn(home, 'capture', 'queue', `${key}.json`);

/** The model's input, kept beside the job so that a retry does not need the transcript. */
export const digestPath = (home: string, key: string): string => pathIn(home, 'capture', 'queue', `${key}.txt`);

export const queuedKeys = (home: string): string[] =>
  listFolder(pathIn(home, 'capture', 'queue')).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []);

export const saveJob = (home: string, job: Job): void => writeState(jobPath(home, job.key), job, { durable: true });

export function removeJob(home: string, key: string): void {
  removeFile(digestPath(home, key));
  removeFile(jobPath(home, key));
}

/** Oldest first. One that cannot be read is reported, and does not hide the others. */
export function readJobs(home: string, report: (message: string) => void): Job[] {
  const jobs = queuedKeys(home).flatMap((key) => {
    try {
      return (
        recoverState(jobPath(home, key), report, (state) =>
          state.key === key ? (state as unknown as Job) : undefined,
        ) ?? []
      );
    } catch (error) {
      report((error as Error).message);
      return [];
    }
  });
  return jobs.sort((a, b) => a.at - b.at);
}
