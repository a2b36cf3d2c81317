import type { Source } from '../../agents/common/agent';
import type { Job } from '../../rules/capture/job';
import type { Surroundings } from '../../store/files/home';
import { statIfExists } from '../../store/files/read';

/** A hook may name a file that is not there, as when a session has changed folders. Then the session is found by its id. */
export function withTranscript(job: Job, { storage }: Source, where: Surroundings): Job | undefined {
  const { sessionId: id, transcriptPath: named } = job;
  const lookElsewhere = (): string[] => {
    const roots = [storage.rootOf(named) ?? [], storage.roots({ ...where, env: { ...where.env, ...job.env } })].flat();
    const sizeOf = (path: string): number => statIfExists(path)?.size ?? 0;
    return [...new Set(roots)]
      .flatMap((root) => [...storage.list(root)].filter((session) => session.id === id).map(({ path }) => path))
      .sort((a, b) => sizeOf(b) - sizeOf(a));
  };
  const [path] = storage.end({ id, path: named }) === undefined ? lookElsewhere() : [named];
  return path === undefined ? undefined : { ...job, transcriptPath: path, end: job.end ?? storage.end({ id, path }) };
}
