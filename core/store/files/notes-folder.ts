import { join } from 'node:path';
import { expandPath, pathIn, type Surroundings } from './home';

export const notesDir = ({ home, env, settings }: Surroundings): string =>
  settings['notes.dir'] ? expandPath(settings['notes.dir'], env) : pathIn(home, 'library');

/** Where a record is now, given where it was written. A copy left behind by a move of the folder does not count. */
export const recordPathNow = (where: Surroundings, writtenAt: string): string =>
  join(notesDir(where), 'records', ...writtenAt.split(/[\\/]/).slice(-2));
