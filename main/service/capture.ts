import { join } from 'node:path';
import type { Handlers } from '../../core/api/contract';
import { hasCredentials } from '../../core/capture/account';
import { type Job, readJobs } from '../../core/capture/job';
import { awaitsModel, hasGivenUp, isDue, isExpired } from '../../core/capture/schedule';
import { spentOn } from '../../core/capture/spend';
import { startDetached } from '../../core/files/detach';
import type { Context } from './context';

function startWorker({ outDir, home, env }: Context, ...flags: string[]): void {
  const script = join(outDir, 'plugin', 'hooks', 'worker.cjs');
  startDetached([process.execPath, script, home, ...flags], { ...env, ELECTRON_RUN_AS_NODE: '1' });
}

const jobsOf = ({ home, problems }: Context): Job[] => readJobs(home, problems.report);

/** Hooks start their own workers. This is for jobs whose worker died or whose wait is over. */
export function resumeCapture(context: Context): void {
  const now = context.clock();
  if (jobsOf(context).some((job) => isDue(job, context, now) || isExpired(job, now))) startWorker(context);
}

export const captureHandlers = (context: Context): Handlers<'capture.'> => ({
  'capture.queue': () => ({
    spentToday: spentOn(context.home, context.clock()),
    jobs: jobsOf(context).map((job) => {
      const { key, sessionId, at, recorded } = job;
      const isOff = awaitsModel(job) && !context.settings['notes.use_model'];
      const needsSession = awaitsModel(job) && !hasCredentials(job, context.env);
      const waitsForKey =
        'It needs its session’s API key, so it is drafted when a session with that key next compacts or ends.';
      const cause = isOff
        ? 'Drafting is switched off.'
        : [job.cause, needsSession && waitsForKey].filter(Boolean).join(' ') || undefined;
      return {
        key,
        sessionId,
        at,
        cause,
        title: recorded?.title,
        isRecorded: recorded !== undefined,
        nextAt: isOff || needsSession || hasGivenUp(job) ? undefined : job.nextAt,
      };
    }),
  }),
  'capture.retry': () => startWorker(context, '--retry'),
});
