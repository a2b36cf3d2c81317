import { cpSync, readFileSync } from 'node:fs';
import { statIfExists } from '../files/read';
import { makeFolder, uniqueSuffix, writeAtomic } from '../files/write';
import type { Place } from '../projects/projects';
import { withSettings } from '../projects/projects';
import { saveSetting } from '../settings/save';
import { memoryDir, memoryDirKey, memoryPaths, projectPinsPath } from './files';
import { historyDir } from './handoff';

/** A chosen folder keeps its own files. The default one holds only stale copies, which are set aside. */
export function moveMemory(place: Place, folder: string): void {
  const { [memoryDirKey(place) ?? '']: _, ...others } = place.settings['memory.dirs'];
  const dirs = folder ? { ...others, [place.project.root]: folder } : others;
  const moved = withSettings(place, { 'memory.dirs': dirs });
  const filesOf = (where: Place): string[] => [...Object.values(memoryPaths(where)), projectPinsPath(where)];
  makeFolder(memoryDir(moved));
  for (const [index, to] of filesOf(moved).entries()) {
    const [current, found] = [filesOf(place)[index] ?? '', to].map((path) => statIfExists(path) && readFileSync(path));
    if (!current || (found && (folder || found.equals(current)))) continue;
    if (found) writeAtomic(`${to}.${uniqueSuffix()}.old`, found, { durable: true });
    writeAtomic(to, current, { durable: true });
  }
  if (statIfExists(historyDir(place)) && historyDir(place) !== historyDir(moved)) {
    cpSync(historyDir(place), historyDir(moved), { recursive: true, force: false });
  }
  saveSetting(place.home, 'memory.dirs', dirs);
}
