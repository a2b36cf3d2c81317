import { builtWorker } from '../../../core/agents/common/agent';
import type { Handlers } from '../../../core/rules/api/contract';
import { hasCredentials } from '../../../core/rules/capture/account';
import { awaitsModel, hasGivenUp, isDue, isExpired } from '../../../core/rules/capture/schedule';
import type { Failure } from '../../../core/rules/failures/failure';
import { allOf } from '../../../core/rules/failures/failure';
import { startDetached } from '../../../core/store/files/detach';
import { readJobs, recoverJobs } from '../../../core/store/queue/jobs';
import { spentOn } from '../../../core/store/queue/spend';
import type { Context } from '../runtime/context';

function startWorker({ outDir, home, env }: Context, ...flags: string[]): void {
  startDetached([process.execPath, builtWorker(outDir), home, ...flags], { ...env, ELECTRON_RUN_AS_NODE: '1' });
}

/** Hooks start their own workers. This is for jobs whose worker died or whose wait is over. */
export function resumeCapture(context: Context): void {
  const now = context.clock();
  if (recoverJobs(context.home, context.problems.report).some((job) => isDue(job, context, now) || isExpired(job, now)))
    startWorker(context);
}

export const captureHandlers = (context: Context): Handlers<'capture.'> => ({
  'capture.queue': () => ({
    spentToday: spentOn(context.home, context.clock()),
    jobs: readJobs(context.home).map((job) => {
      const { key, sessionId, at, recorded } = job;
      const isOff = awaitsModel(job) && !context.settings['notes.use_model'];
      const needsSession = awaitsModel(job) && !hasCredentials(job, context.env);
      const obstacles: Failure[] = [
        ...(job.failure ? [job.failure] : []),
        ...(needsSession ? [{ code: 'needs-session-key' as const }] : []),
      ];
      const failure: Failure | undefined = isOff ? { code: 'drafting-off' } : allOf(obstacles);
      return {
        key,
        sessionId,
        at,
        failure,
        title: recorded?.title,
        isRecorded: recorded !== undefined,
        nextAt: isOff || needsSession || hasGivenUp(job) ? undefined : job.nextAt,
      };
    }),
  }),
  'capture.retry': () => startWorker(context, '--retry'),
});
