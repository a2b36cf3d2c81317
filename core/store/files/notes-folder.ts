import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expandPath, pathIn, type Surroundings } from './home';
import { listFolder } from './read';

export const notesDir = ({ home, env, settings }: Surroundings): string =>
  settings['notes.dir'] ? expandPath(settings['notes.dir'], env) : pathIn(home, 'library');

/** Where a record is now, given where it was written. A copy left behind by a move of the folder does not count. */
export const recordPathNow = (where: Surroundings, writtenAt: string): string =>
  join(notesDir(where), 'records', ...writtenAt.split(/[\\/]/).slice(-2));

/**
 * Whether a record is missing along with its whole folder, which says nothing of what the user wants: a drive is not
 * mounted, or `notes.dir` was set by hand and the files stayed behind.
 */
export function isOutOfReach(where: Surroundings, writtenAt: string): boolean {
  const dir = notesDir(where);
  if (existsSync(join(dir, 'records'))) return false;
  if (!existsSync(dir)) return true;
  if (recordPathNow(where, writtenAt) !== writtenAt) return existsSync(writtenAt);
  // A mount point stays, empty.
  return Boolean(where.settings['notes.dir']) && listFolder(dir).length === 0;
}
