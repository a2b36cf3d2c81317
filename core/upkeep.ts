// Work that needs doing whenever a worker or the service runs.
import type { Surroundings } from './agents/agent';
import { pathIn } from './files/home';
import { isAlive } from './files/process';
import { sweepLiveFiles } from './live/files';
import { knownProjects } from './memory/ledger';
import { rollOver } from './memory/roll-over';
import { placeOf } from './memory/store';
import { updateNoteIndex } from './notes/recall';
import { readSidecar } from './sessions/sidecar';
import { causeOf } from './values';

/** Returns what went wrong. One project's trouble does not stop the others. */
export function tendProjects(where: Surroundings, now: number): string[] {
  sweepLiveFiles(where.home, now);
  const records = [...readSidecar(pathIn(where.home, 'sidecar'))];
  const open = records.filter(
    ([, { activity, pid, pidStart }]) => activity !== 'ended' && (!pid || isAlive(pid, pidStart)),
  );
  return knownProjects(where.home).flatMap((project) => {
    try {
      rollOver(
        placeOf(where, project),
        open.map(([id]) => id),
        now,
      );
      updateNoteIndex(placeOf(where, project));
      return [];
    } catch (error) {
      return `The memory of ${project.name} could not be brought up to date. ${causeOf(error)}`;
    }
  });
}
