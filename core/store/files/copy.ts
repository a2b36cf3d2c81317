import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { listFolder, statIfExists } from './read';
import { writeAtomic } from './write';

export function writeIfChanged(path: string, content: string | Buffer, mode?: number): void {
  if (!statIfExists(path) || !readFileSync(path).equals(Buffer.from(content))) writeAtomic(path, content, { mode });
}

/** Copies a folder file by file, each in one step, because hooks may be starting from it meanwhile. */
export function copyChanged(from: string, to: string, except: readonly string[] = [], inside = ''): void {
  const stats = statIfExists(join(from, inside));
  if (except.includes(inside)) return;
  if (!stats) throw new Failed({ code: 'build-missing', path: from });
  if (stats.isFile()) writeIfChanged(join(to, inside), readFileSync(join(from, inside)));
  else for (const name of listFolder(join(from, inside))) copyChanged(from, to, except, join(inside, name));
}
