import { sessionFolder, sessionPath } from '../../rules/sessions/folder';
import { isSessionId } from '../../rules/sessions/record';
import { pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';

const modifiedAt = (path: string): number => statIfExists(path)?.mtimeMs ?? 0;

/** The sessions whose record or log has changed since then. It opens no file. */
export const heardFromSince = (home: string, time: number): string[] =>
  listFolder(pathIn(home, 'sessions')).filter((id) => {
    const folder = isSessionId(id) ? statIfExists(sessionFolder(home, id)) : undefined;
    // Replacing a record changes its folder. Adding to a log does not.
    return folder?.isDirectory() && (folder.mtimeMs >= time || modifiedAt(sessionPath(home, id, 'log.jsonl')) >= time);
  });
