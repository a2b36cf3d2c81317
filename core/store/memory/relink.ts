import { TIERS } from '../../rules/memory/sections';
import { readDocument, saveDocument } from '../files/document';
import { withLock } from '../files/lock';
import type { Place } from '../projects/projects';
import { memoryLock, memoryPaths } from './files';

/** A capture's line ends with its record's path in brackets. This follows records that have left the folder `from`. */
export function relinkRecords(place: Place, from: string, moved: ReadonlyMap<string, string>): void {
  const relink = (line: string): string => {
    const start = line.lastIndexOf(`(${from}`) + 1;
    const path = start > 0 && line.endsWith(')') && moved.get(line.slice(start, -1));
    return path ? `${line.slice(0, start)}${path})` : line;
  };
  withLock(place.home, memoryLock(place), () => {
    const paths = memoryPaths(place);
    for (const tier of TIERS) {
      const { text, revision } = readDocument(paths[tier]);
      const relinked = text.split('\n').map(relink).join('\n');
      if (relinked !== text) saveDocument(paths[tier], relinked, revision);
    }
  });
}
