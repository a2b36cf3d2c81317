import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../rules/time';
import { pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { removeFile } from '../files/write';
import { oldLiveFolder } from './format-1';

const KEEP_FOR = 90 * DAY;

const isStale = (path: string, now: number): boolean => now - (statIfExists(path)?.mtimeMs ?? now) > KEEP_FOR;

export function removeStale(folder: string, now: number, isKept: (name: string) => boolean = () => false): void {
  for (const name of listFolder(folder)) {
    if (!isKept(name) && isStale(join(folder, name), now)) removeFile(join(folder, name));
  }
}

/** A session's folder lasts while it is open, and for 90 days more. Its pins are the user's words, and always stay. */
export function sweepSessions(home: string, openIds: readonly string[], now: number): void {
  for (const id of listFolder(pathIn(home, 'sessions'))) {
    const folder = pathIn(home, 'sessions', id);
    if (openIds.includes(id) || !isStale(folder, now) || !statIfExists(folder)?.isDirectory()) continue;
    if (statIfExists(join(folder, 'pins.md'))?.size) removeStale(folder, now, (name) => name === 'pins.md');
    else rmSync(folder, { recursive: true, force: true });
  }
  removeStale(oldLiveFolder(home), now, (name) => openIds.some((id) => name.startsWith(`${id}.`)));
}
