import { join } from 'node:path';
import type { Handlers } from '../../../core/rules/api/contract';
import { hasCredentials } from '../../../core/rules/capture/account';
import { awaitsModel, hasGivenUp, isDue, isExpired } from '../../../core/rules/capture/schedule';
import { startDetached } from '../../../core/store/files/detach';
import { type Job, readJobs } from '../../../core/store/queue/jobs';
import { spentOn } from '../../../core/store/queue/spend';
import type { Context } from '../runtime/context';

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
