// Whether the notes folder has the records that memory names.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Failure } from '../../rules/failures/failure';
import type { Surroundings } from '../../store/files/home';
import { isOutOfReach, notesDir, recordPathNow } from '../../store/files/notes-folder';
import { readTiers } from '../../store/memory/files';
import { recordsNamedIn } from '../../store/memory/without-deleted';
import { knownProjects, placeOf } from '../../store/projects/projects';

export function missingRecords(where: Surroundings): Failure | undefined {
  const path = notesDir(where);
  // Another home's records, in memory that is shared, were never here.
  const named = knownProjects(where.home).flatMap((project) => {
    const place = placeOf(where, project);
    const entries = readTiers(place).map(({ text = '' }) => text);
    return recordsNamedIn(entries.join('\n'), place).filter((record) => record.includes(project.id));
  });
  const left = named.find((record) => !existsSync(recordPathNow(where, record)) && existsSync(record));
  if (left) return { code: 'records-left-behind', path, folder: join(left, '..', '..', '..') };
  const isGone = Boolean(where.settings['notes.dir']) && !existsSync(path);
  return isGone || named.some((record) => isOutOfReach(where, record)) ? { code: 'records-missing', path } : undefined;
}
