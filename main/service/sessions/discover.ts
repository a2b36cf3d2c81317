import { join, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Agent } from '../../../core/agents/common/agent';
import { listFolder, statIfExists } from '../../../core/store/files/read';

const FILES_PER_TURN = 500;

export interface TranscriptFile {
  agent: Agent;
  id: string;
  path: string;
}

/** Transcripts changed since a time. It looks at names and dates only, and lets other work run as it goes. */
export async function discover(
  agent: Agent,
  root: string,
  since: number,
): Promise<(TranscriptFile & { modifiedAt: number })[]> {
  const found = [];
  let seen = 0;
  for (const project of listFolder(root)) {
    const folder = join(root, project);
    for (const name of listFolder(folder)) {
      const id = agent.sessionIdOf(name);
      if (!id) continue;
      const path = folder + sep + name;
      const stats = statIfExists(path);
      if (stats && stats.mtimeMs >= since && stats.size > 0 && stats.isFile())
        found.push({ agent, id, path, modifiedAt: stats.mtimeMs });
      if (++seen % FILES_PER_TURN === 0) await nextTurn();
    }
  }
  return found;
}
