// Settings name a project by its folder, so its entries have to follow it when it moves.

import { isAbsolute, join, relative, sep } from 'node:path';
import type { Project } from '../../rules/sessions/session';
import type { Settings } from '../../rules/settings/schema';
import type { Surroundings } from '../files/home';
import { expandPath } from '../files/home';
import { listFolder } from '../files/read';
import { locate, realPathOf } from './folders';
import { type Pointer, pointerFolder, readPointer, readProject } from './registry';

export const FOLDER_SETTINGS = ['memory.dirs', 'compact.auto_projects'] as const;

/** Moves that config.json has not caught up with. A hook only notes them, because it cannot afford to edit that file. */
export const pendingMoves = (home: string): Pointer[] =>
  listFolder(pointerFolder(home, 'moves')).flatMap(
    (name) => readPointer(join(pointerFolder(home, 'moves'), name)) ?? [],
  );

/** The settings as they read after those moves, and after that of `found`, which may not be noted yet. */
export function settingsAfterMoves({ home, env, settings }: Surroundings, found?: Project): Settings {
  const [dirs, automatic] = [Object.entries(settings['memory.dirs']), settings['compact.auto_projects']];
  if (dirs.length + automatic.length === 0) return settings;
  const moves = new Map(pendingMoves(home).map(({ key, id }) => [key, readProject(home, id)?.root ?? key]));
  if (found?.movedFrom) moves.set(found.movedFrom, found.root);
  if (moves.size === 0) return settings;

  const moveOf = (folder: string): [from: string, to: string] | undefined => {
    const { root, missing } = locate(expandPath(folder, env));
    return [...moves].find(([from]) => from === root || missing.includes(from));
  };
  const carried = (dir: string, [from, to]: [string, string]): string => {
    if (!dir.startsWith('~') && !isAbsolute(dir)) return dir;
    const inside = relative(from, realPathOf(expandPath(dir, env)));
    return inside.split(sep)[0] === '..' || isAbsolute(inside) ? dir : join(to, inside);
  };
  const moved = dirs.flatMap(([folder, dir]) => {
    const move = moveOf(folder);
    return move ? [[move[1], carried(dir, move)]] : [];
  });
  return {
    ...settings,
    'memory.dirs': Object.fromEntries([...dirs.filter(([folder]) => !moveOf(folder)), ...moved]),
    'compact.auto_projects': [...new Set(automatic.map((folder) => moveOf(folder)?.[1] ?? folder))],
  };
}
