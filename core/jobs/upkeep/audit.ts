import { join } from 'node:path';
import { failureOf } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { pathIn } from '../../store/files/home';
import { listFolder, statIfExists } from '../../store/files/read';
import { readState } from '../../store/files/state';
import { oldLiveFolder, oldWatermarks } from '../../store/sessions/format-1';

const inside = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));

/** Files whose readers carry on without them, and so would not report damage. */
function bookkeepingFiles(home: string): string[] {
  const folders = [
    pathIn(home, 'capture'),
    oldLiveFolder(home),
    ...inside(pathIn(home, 'sessions')),
    ...inside(pathIn(home, 'projects')).flatMap((folder) => [folder, join(folder, 'starts')]),
  ];
  return [
    pathIn(home, 'larkSecret'),
    ...folders.flatMap(inside).filter((path) => path.endsWith('.json')),
    ...inside(oldWatermarks(home)).filter((path) => !path.endsWith('.tmp')),
  ];
}

/** What is wrong with the state files that have changed since a time. */
export const auditState = (home: string, since: number): Failure[] =>
  bookkeepingFiles(home).flatMap((path) => {
    try {
      if ((statIfExists(path)?.mtimeMs ?? 0) >= since) readState(path);
      return [];
    } catch (error) {
      return failureOf(error);
    }
  });
