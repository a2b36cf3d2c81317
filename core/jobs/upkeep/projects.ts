// Work that needs doing whenever a worker or the service runs.
import type { Surroundings } from '../../agents/common/agent';
import { causeOf } from '../../rules/values';
import { pathIn } from '../../store/files/home';
import { isAlive } from '../../store/files/process';
import { placeOf } from '../../store/memory/files';
import { knownProjects } from '../../store/memory/ledger';
import { rollOver } from '../../store/memory/roll-over';
import { updateNoteIndex } from '../../store/notes/note-index';
import { sweepLiveFiles } from '../../store/sessions/live';
import { readSidecar } from '../../store/sessions/sidecar';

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
