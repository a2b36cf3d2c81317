import { existsSync, readFileSync, renameSync } from 'node:fs';
import { type LiveFiles, livePath, type Report } from '../../rules/live/protocol';
import { DAY } from '../../rules/time';
import { errorCode } from '../../rules/values';
import { pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { peekState } from '../files/state';
import { removeFile, uniqueSuffix, writeAtomic } from '../files/write';

export function takeFile(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const mine = `${path}.${uniqueSuffix()}.tmp`;
  try {
    renameSync(path, mine);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
  const text = readFileSync(mine, 'utf8');
  removeFile(mine);
  return text;
}

export const liveFiles: LiveFiles = {
  take: async (path) => takeFile(path),
  put: async (path, text) => writeAtomic(path, text),
};

export const readReport = (home: string, sessionId: string): Report | undefined =>
  peekState(livePath(home, sessionId, 'report.json'));

export function sweepLiveFiles(home: string, now: number): void {
  for (const name of listFolder(pathIn(home, 'live'))) {
    const path = pathIn(home, 'live', name);
    if (now - (statIfExists(path)?.mtimeMs ?? now) > 30 * DAY) removeFile(path);
  }
}
