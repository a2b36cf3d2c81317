import { builtHelper } from '../../../core/agents/common/helpers';
import { drafterIn, isObsolete, waitingJobs } from '../../../core/jobs/capture/waiting';
import type { Handlers } from '../../../core/rules/api/contract';
import { isDue } from '../../../core/rules/capture/schedule';
import { startDetached } from '../../../core/store/files/detach';
import { recoverJobs } from '../../../core/store/queue/jobs';
import { spentOn } from '../../../core/store/queue/spend';
import type { Context } from '../runtime/context';

function startWorker({ outDir, home, env }: Context, flag: '--app' | '--retry'): void {
  startDetached([process.execPath, builtHelper(outDir, 'worker'), home, flag], { ...env, ELECTRON_RUN_AS_NODE: '1' });
}

/** Hooks start their own workers. This is for jobs whose worker died or whose wait is over. */
export function resumeCapture(context: Context): void {
  const [now, drafter] = [context.clock(), drafterIn(context, true)];
  const jobs = recoverJobs(context.home, context.problems.report);
  if (jobs.some((job) => isDue(job, drafter, now) || isObsolete(job, context, now))) startWorker(context, '--app');
}

export const captureHandlers = (context: Context): Handlers<'capture.'> => ({
  'capture.queue': () => ({
    spentToday: spentOn(context.home, context.clock()),
    jobs: waitingJobs(context, context.clock()),
  }),
  'capture.retry': () => {
    const count = waitingJobs(context, context.clock()).filter(({ canRetry, failure }) => canRetry || !failure).length;
    if (count > 0) startWorker(context, '--retry');
    return { count };
  },
});
