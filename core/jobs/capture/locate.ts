import type { Source } from '../../agents/common/agent';
import type { SessionStorage } from '../../agents/common/storage';
import type { Job } from '../../rules/capture/job';
import type { Surroundings } from '../../store/files/home';
import { fileSize } from '../../store/files/read';

/** The largest file of that id. If there is none, it may be in a folder that cannot be read, so that is an error. */
function lookUp(storage: SessionStorage, roots: readonly string[], id: string): string | undefined {
  const [paths, errors]: [string[], unknown[]] = [[], []];
  for (const root of new Set(roots)) {
    try {
      for (const session of storage.list(root)) if (session.id === id) paths.push(session.path);
    } catch (error) {
      errors.push(error);
    }
  }
  if (paths.length === 0 && errors.length > 0) throw errors[0];
  return paths.sort((a, b) => fileSize(b) - fileSize(a))[0];
}

/** A hook may name a file that is not there, as when a session has changed folders. Then the session is found by its id. */
export function withTranscript(job: Job, { storage }: Source, where: Surroundings): Job | undefined {
  const { sessionId: id, transcriptPath: named } = job;
  const roots = (): string[] =>
    [storage.rootOf(named) ?? [], storage.roots({ ...where, env: { ...where.env, ...job.env } })].flat();
  const path = storage.end({ id, path: named }) === undefined ? lookUp(storage, roots(), id) : named;
  return path === undefined ? undefined : { ...job, transcriptPath: path, end: job.end ?? storage.end({ id, path }) };
}
