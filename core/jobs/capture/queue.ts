import { existsSync } from 'node:fs';
import { accountOf } from '../../rules/capture/account';
import { redactor } from '../../rules/notes/redact';
import type { Environment } from '../../rules/values';
import { statIfExists } from '../../store/files/read';
import { type Job, queuedKeys, saveJob } from '../../store/queue/jobs';
import { watermarkPath } from '../../store/sessions/watermark';
import { loadSettings } from '../../store/settings/load';

export type Capture = Omit<Job, 'key' | 'end' | 'env' | 'credentials'> & { isHeadless: boolean };

const hasCaptured = (home: string, sessionId: string): boolean =>
  existsSync(watermarkPath(home, sessionId)) || queuedKeys(home).some((key) => key.startsWith(`${sessionId}-`));

/** Writes a durable job, and fixes where its span ends. Returns whether a worker has anything to do. */
export function queueCapture(home: string, { isHeadless, ...job }: Capture, env: Environment): boolean {
  const { trigger, sessionId, at } = job;
  if (trigger === 'end' && isHeadless && !hasCaptured(home, sessionId)) return false;
  const end = statIfExists(job.transcriptPath)?.size ?? 0;
  const key = `${sessionId}-${trigger}-${trigger === 'compact' ? at : end}`;
  if (end === 0 || queuedKeys(home).includes(key)) return true;
  const summary = job.summary && redactor(loadSettings(home, env).values['notes.redact_patterns'])(job.summary);
  saveJob(home, { ...job, ...accountOf(env), key, end, summary });
  return true;
}
