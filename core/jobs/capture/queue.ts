import type { Source } from '../../agents/common/agent';
import { accountOf } from '../../rules/capture/account';
import type { Job } from '../../rules/capture/job';
import { hashOf } from '../../rules/hash';
import { redactor } from '../../rules/notes/redact';
import type { Environment } from '../../rules/values';
import { projectOf } from '../../store/projects/identify';
import { queuedKeys, saveJob } from '../../store/queue/jobs';
import { readWatermark } from '../../store/sessions/watermark';
import { loadSettings } from '../../store/settings/load';

export type Capture = Omit<Job, 'key' | 'agent' | 'end' | 'env' | 'credentials'> & { isHeadless: boolean };

const hasCaptured = (home: string, sessionId: string): boolean =>
  readWatermark(home, sessionId) !== undefined || queuedKeys(home).some((key) => key.startsWith(`${sessionId}-`));

/** Writes a durable job, and fixes where its span ends. Returns whether a worker has anything to do. */
export function queueCapture(home: string, source: Source, { isHeadless, ...job }: Capture, env: Environment): boolean {
  const { trigger, sessionId, at } = job;
  if (trigger === 'end' && isHeadless && !hasCaptured(home, sessionId)) return false;
  const end = source.storage.end({ id: sessionId, path: job.transcriptPath });
  if (end === undefined) return true;
  const key = `${sessionId}-${trigger}-${trigger === 'compact' ? at : hashOf(JSON.stringify(end))}`;
  if (queuedKeys(home).includes(key)) return true;
  const summary = job.summary && redactor(loadSettings(home, env).values['notes.redact_patterns'])(job.summary);
  job.project = projectOf(home, job.cwd);
  saveJob(home, { ...job, ...accountOf(env, source.account), agent: source.profile.id, key, end, summary });
  return true;
}
