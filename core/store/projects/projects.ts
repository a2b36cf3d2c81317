import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sessionFolder } from '../../rules/sessions/folder';
import type { Project } from '../../rules/sessions/session';
import type { Settings } from '../../rules/settings/schema';
import type { Environment } from '../../rules/values';
import { expandPath, pathIn, type Surroundings } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { removeFile, touch } from '../files/write';
import { type Location, locate, markOf } from './folders';
import { lastAt, projectAt, projectAtRoot } from './identify';
import { settingsAfterMoves } from './moves';
import { idFor, point, pointedAt, projectIds, readProject, saveProject, withoutMarks } from './registry';

/** One project, and the surroundings to find its files in. */
export interface Place extends Surroundings, Pick<Location, 'worktree' | 'worktreeName'> {
  project: Project;
}

export const placeOf = (where: Surroundings, project: Project): Place => ({
  home: where.home,
  env: where.env,
  settings: settingsAfterMoves(where, project),
  project,
});

/** The project, and the worktree of it, that a folder is in. */
export const placeAt = (where: Surroundings, location: Location): Place => ({
  ...placeOf(where, projectAt(where.home, location)),
  worktree: location.worktree,
  worktreeName: location.worktreeName,
});

export const withSettings = (place: Place, changes: Partial<Settings>): Place => ({
  ...place,
  settings: { ...place.settings, ...changes },
});

const REPLACED = ' (replaced)';

/** The folder that a project had, if another has been given it. */
export const replacedAt = ({ root }: Project): string | undefined =>
  root.endsWith(REPLACED) ? root.slice(0, -REPLACED.length) : undefined;

/** Gives a project its root. One that had the root is kept whole, under a path that does not exist. */
export function settle(home: string, project: Project, arrivedAt?: number): void {
  const { id, root } = project;
  const [before, resident, mark] = [readProject(home, id), lastAt(home, root), markOf(root)];
  if (resident?.root === root && resident.id !== id) {
    point(home, 'moves', root, resident.id);
    saveProject(home, { ...resident, root: root + REPLACED });
  }
  // The pointers come first, so that after a kill the project is found as it was, or where it is.
  if (before && before.root !== root) point(home, 'moves', before.root, id);
  if ((pointedAt(home, 'paths', root) ?? idFor(root)) !== id) point(home, 'paths', root, id);
  const formerId = before ? undefined : pointedAt(home, 'marks', mark);
  if (mark) point(home, 'marks', mark, id);
  saveProject(home, { ...project, mark, arrivedAt, formerId });
}

/** Makes a project known to the app and to upkeep, and notes what it will be found by if its folders move or go. */
export function registerProject(home: string, project: Project, worktree?: string): void {
  const { id, root } = project;
  const known = readProject(home, id);
  if (worktree) point(home, 'paths', worktree, id);
  if (known?.root === root && known.mark === markOf(root)) return;
  // The caller may have found it long ago, as a waiting job did.
  if (known && !(existsSync(root) && projectAtRoot(home, root).id === id)) return;
  settle(home, project, known?.root === root ? known.arrivedAt : Date.now());
}

export function knownProject(home: string, id: string): Project | undefined {
  const known = readProject(home, id);
  return known && withoutMarks(known);
}

export const knownProjects = (home: string): Project[] =>
  projectIds(home).flatMap((id) => knownProject(home, id) ?? []);

/** The project that a folder from the settings names, however its path was typed. */
export function rootOfSetting(folder: string, env: Environment): string {
  const { root, missing } = locate(expandPath(folder, env));
  // A folder that is gone must not pass its settings to a repository around it.
  return missing[0] ?? root;
}

/** An empty file for each session that has started or pinned in a project. */
export const membersFolder = (home: string, projectId: string): string =>
  pathIn(home, 'projects', projectId, 'sessions');

export function addMember({ home, project }: Place, sessionId: string): void {
  const path = join(membersFolder(home, project.id), sessionId);
  if (!existsSync(path)) touch(path);
}

export const membersOf = ({ home, project }: Place): string[] => listFolder(membersFolder(home, project.id));

/** Lets go of the sessions whose folders have been swept. */
export function pruneMembers(place: Place): void {
  const gone = membersOf(place).filter((id) => !statIfExists(sessionFolder(place.home, id)));
  for (const id of gone) removeFile(join(membersFolder(place.home, place.project.id), id));
}
