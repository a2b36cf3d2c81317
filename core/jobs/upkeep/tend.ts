// Work that needs doing whenever a worker or the service runs.

import { failureOf, stackOf } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import type { Surroundings } from '../../store/files/home';
import type { Log } from '../../store/files/log';
import { sweepTemporaryFiles } from '../../store/files/write';
import { rollOver } from '../../store/memory/roll-over';
import { updateNoteIndex } from '../../store/notes/note-index';
import { knownProjects, placeOf, pruneMembers } from '../../store/projects/projects';
import { pruneSeenRows } from '../../store/queue/seen-rows';
import { oldProjectFolder } from '../../store/sessions/format-1';
import { tidyRecords } from '../../store/sessions/records';
import { removeStale, sweepSessions } from '../../store/sessions/sweep';

/** Returns what went wrong. One project's trouble does not stop the others. */
export function tendHome(where: Surroundings, now: number, log: Log): Failure[] {
  const openIds = tidyRecords(where.home, now);
  sweepTemporaryFiles(where.home, now);
  sweepSessions(where.home, openIds, now);
  return knownProjects(where.home).flatMap((project): Failure[] => {
    const place = placeOf(where, project);
    try {
      rollOver(place, openIds, now);
      updateNoteIndex(place);
      pruneMembers(place);
      pruneSeenRows(where.home, project.id, now);
      removeStale(oldProjectFolder(place, 'starts.json'), now);
      return [];
    } catch (error) {
      if (stackOf(error)) log.warn(failureOf(error), stackOf(error));
      return [{ code: 'memory-not-tended', project: project.name, cause: failureOf(error) }];
    }
  });
}
