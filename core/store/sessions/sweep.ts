import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../rules/time';
import { pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { removeFile } from '../files/write';

export const KEEP_FOR = 90 * DAY;

export const isStale = (path: string, now: number, age = KEEP_FOR): boolean =>
  now - (statIfExists(path)?.mtimeMs ?? now) > age;

export function removeStale(folder: string, now: number, names = listFolder(folder)): void {
  for (const name of names) if (isStale(join(folder, name), now)) removeFile(join(folder, name));
}

/** A closed session's folder lasts for 90 days. Its pins are the user's words, and always stay. */
export function sweepSession(home: string, id: string, now: number): void {
  const folder = pathIn(home, 'sessions', id);
  if (!isStale(folder, now) || !statIfExists(folder)?.isDirectory()) return;
  const others = listFolder(folder).filter((name) => name !== 'pins.md');
  if (statIfExists(join(folder, 'pins.md'))?.size) removeStale(folder, now, others);
  else rmSync(folder, { recursive: true, force: true });
}
