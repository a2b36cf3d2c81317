import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { STORED_FILES } from '../../rules/memory/view';
import { pathIn } from '../files/home';
import { assertFolder, type Move } from '../files/move';
import { isWithin, realPath } from '../files/paths';
import { readBytes, statIfExists } from '../files/read';
import { type Place, rootOfSetting, withSettings } from '../projects/projects';
import { saveSetting } from '../settings/save';
import { earlierDir } from './earlier';
import {
  assertWritable,
  chosenDir,
  defaultMemoryDir,
  HANDOFFS,
  locator,
  memoryDir,
  memoryDirKey,
  OLD_HANDOFFS,
  oldHandoffs,
} from './files';

/** A link that leads outside is left behind in the old folder. In the new one it refuses the move. */
function filesOf(place: Place, side: 'old' | 'new'): Map<string, string> {
  const locate = locator(place);
  const located = [
    ...STORED_FILES.map((file) => ({ name: `${file}.md`, ...locate(file) })),
    ...locate.worktrees().map((worktree) => ({ name: `${HANDOFFS}/${worktree}.md`, ...locate('handoff', worktree) })),
  ];
  const files = new Map<string, string>();
  for (const { name, path, failure } of located) {
    if (failure && side === 'new') throw new Failed(failure);
    if (!failure && statIfExists(path)?.isFile()) files.set(name, path);
  }
  for (const [name, path] of oldHandoffs(place)) files.set(`${OLD_HANDOFFS}/${name}`, path);
  return files;
}

/** The other project whose memory is in this folder, if there is one. */
function otherOwner(place: Place, dir: string): string | undefined {
  const real = realPath(dir);
  for (const [key, chosen] of Object.entries(place.settings['memory.dirs'])) {
    const root = rootOfSetting(key, place.env);
    if (root !== place.project.root && chosen && realPath(chosenDir(root, chosen, place.env)) === real)
      return basename(root);
  }
  const isUnderDefaults = isWithin(realPath(pathIn(place.home, 'memory')), real);
  return isUnderDefaults && real !== realPath(defaultMemoryDir(place)) ? basename(real) : undefined;
}

/** An empty `folder` is the default one. */
export function memoryMove(place: Place, folder: string): Move {
  const { [memoryDirKey(place) ?? '']: _, ...others } = place.settings['memory.dirs'];
  const dirs = folder ? { ...others, [place.project.root]: folder } : others;
  const moved = withSettings(place, { 'memory.dirs': dirs });
  const [from, to] = [memoryDir(place), memoryDir(moved)];
  assertFolder(to);
  assertWritable(moved);
  const owner = folder ? otherOwner(place, to) : undefined;
  if (owner) throw new Failed({ code: 'folder-in-use', path: to, project: owner });
  const isShared = otherOwner(place, from) !== undefined;
  // A link in the way of a worktree's handoff refuses the move too.
  for (const worktree of locator(place).worktrees()) {
    const { failure } = locator(moved)('handoff', worktree);
    if (failure) throw new Failed(failure);
  }
  return {
    from,
    to,
    mine: filesOf(place, 'old'),
    theirs: filesOf(moved, 'new'),
    mayTake: () => !isShared,
    settle(name, mine, theirs) {
      if (name.startsWith(OLD_HANDOFFS)) return 'renamed';
      // What the default folder has is a copy that an earlier move left.
      if (!folder) return 'replaces';
      if (name !== 'handoff.md' && !name.startsWith(`${HANDOFFS}/`)) return 'joined';
      const isNewer = statSync(theirs).mtimeMs > statSync(mine).mtimeMs;
      return isNewer && readBytes(theirs).toString().trim() ? 'yields' : 'replaces';
    },
    keptIn: (name) => earlierDir(place, name.startsWith(OLD_HANDOFFS) ? 'handoff' : name.slice(0, -'.md'.length)),
    switchOver: () => saveSetting(place.home, 'memory.dirs', dirs),
  };
}
