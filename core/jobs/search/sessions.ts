// The sessions that search and recall look in.
import type { Source } from '../../agents/common/agent';
import type { SessionRef, SessionStorage } from '../../agents/common/storage';
import type { Surroundings } from '../../store/files/home';
import { attempt, type Log } from '../../store/files/log';
import { projectOf } from '../../store/projects/identify';

export interface Searcher extends Surroundings {
  agents: readonly Source[];
  log: Log;
}

export interface Stored extends SessionRef {
  agent: string;
  storage: SessionStorage;
  modifiedAt: number;
}

/** Newest first. `seen` are sessions known otherwise, whose roots this process may lack the variables to find. */
export function listSessions(given: Searcher, seen: readonly { agent?: string; path?: string }[]): Stored[] {
  return given.agents
    .flatMap(({ profile: { id: agent }, storage }) => {
      const named = seen.flatMap((one) => (one.agent === agent && one.path && storage.rootOf(one.path)) || []);
      return [...new Set([...storage.roots(given), ...named])]
        .flatMap((root) => attempt(given.log, () => [...storage.list(root)]) ?? [])
        .map((session) => ({ ...session, agent, storage }));
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Says whether a working folder is the project's, asking the disk once for each. */
export function folderTest(home: string, projectId: string): (cwd: string | undefined) => boolean {
  const known = new Map<string, boolean>();
  return (cwd) => {
    if (cwd && !known.has(cwd)) known.set(cwd, projectOf(home, cwd).id === projectId);
    return known.get(cwd ?? '') ?? false;
  };
}
